package io.warren.broker.engine;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.loop.Guard;
import io.warren.broker.message.FieldTable;
import io.warren.broker.store.format.RecordReader;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Durable tables that the engine keeps for others and never reads: users, policies and the like.
 */
public final class Catalog {
  private final Guard guard;
  private final Journal journal;
  private final Map<String, SortedMap<String, FieldTable>> sections = new TreeMap<>();

  Catalog(Guard guard, Journal journal) {
    this.guard = guard;
    this.journal = journal;
  }

  /** A live view, by key. */
  public SortedMap<String, FieldTable> section(String section) {
    return Collections.unmodifiableSortedMap(entries(section));
  }

  public void put(String section, String key, FieldTable value) {
    guard.run(
        () -> {
          entries(section).put(key, value);
          write(journal, section, key, value);
        });
  }

  public void remove(String section, String key) {
    guard.run(
        () -> {
          if (entries(section).remove(key) != null) {
            journal.record(RecordType.CATALOG_REMOVE).text(section).text(key);
          }
        });
  }

  void checkpoint(Journal out) {
    sections.forEach(
        (name, entries) -> entries.forEach((key, value) -> write(out, name, key, value)));
  }

  void replay(RecordType type, RecordReader in) {
    if (type == RecordType.CATALOG_PUT) {
      entries(in.text()).put(in.text(), in.table());
    } else {
      entries(in.text()).remove(in.text());
    }
  }

  private SortedMap<String, FieldTable> entries(String section) {
    return sections.computeIfAbsent(section, unused -> new TreeMap<>());
  }

  private static void write(Journal out, String section, String key, FieldTable value) {
    out.record(RecordType.CATALOG_PUT).text(section).text(key).table(value);
  }
}
