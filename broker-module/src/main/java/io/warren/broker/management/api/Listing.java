package io.warren.broker.management.api;

import io.warren.broker.management.http.Request;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.JsonObject;
import io.warren.broker.security.NamePattern;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Filters, sorts, pages and narrows a list as its query asks. An item's JSON is built when it is
 * needed and then dropped, so a list of 10,000 queues is never in memory as a tree.
 */
final class Listing {
  private static final int MAX_PAGE_SIZE = 500;

  private record Keyed<T>(T item, @Nullable Object key) {}

  private Listing() {}

  static <T> Object of(Request request, List<T> all, Function<T, Fields> shape) {
    JsonObject query = request.query();
    List<T> items = sorted(query, filtered(query, all, shape), shape);
    if (!query.has("page")) {
      return lazily(query, items, shape);
    }
    long size = query.number("page_size", 1, MAX_PAGE_SIZE, 100);
    long pages = (items.size() + size - 1) / size;
    long page = query.number("page", 1, Math.max(1, pages), 1);
    List<T> shown = items.stream().skip((page - 1) * size).limit(size).toList();
    return Fields.of("items", lazily(query, shown, shape))
        .and("page", page)
        .and("page_count", pages)
        .and("page_size", size)
        .and("item_count", shown.size())
        .and("filtered_count", items.size())
        .and("total_count", all.size());
  }

  /** Keeps the {@code columns} of one item, if the query names any. */
  static Fields one(Request request, Fields item) {
    return narrowed(item, request.query().words("columns"));
  }

  private static <T> Iterable<Fields> lazily(
      JsonObject query, List<T> items, Function<T, Fields> shape) {
    List<String> columns = query.words("columns");
    return () -> items.stream().map(item -> narrowed(shape.apply(item), columns)).iterator();
  }

  private static <T> List<T> filtered(JsonObject query, List<T> all, Function<T, Fields> shape) {
    if (!query.has("name")) {
      return all;
    }
    String wanted = query.text("name");
    Predicate<String> fits =
        query.flag("use_regex", false)
            ? new NamePattern("(?i)" + wanted)::matches
            : name -> name.toLowerCase(Locale.ROOT).contains(wanted.toLowerCase(Locale.ROOT));
    return all.stream()
        .filter(item -> shape.apply(item).get("name") instanceof String name && fits.test(name))
        .toList();
  }

  private static <T> List<T> sorted(JsonObject query, List<T> items, Function<T, Fields> shape) {
    boolean reverse = query.flag("sort_reverse", false);
    if (!query.has("sort") && !reverse) {
      return items;
    }
    String column = query.text("sort", "name");
    Comparator<Keyed<T>> order = (a, b) -> compare(a.key(), b.key());
    return items.stream()
        .map(item -> new Keyed<>(item, valueAt(shape.apply(item), column)))
        .sorted(reverse ? order.reversed() : order)
        .map(Keyed::item)
        .toList();
  }

  /** Absent values come first, then numbers, then everything else as text. */
  private static int compare(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number first && b instanceof Number second) {
      return Double.compare(first.doubleValue(), second.doubleValue());
    }
    return rank(a) != rank(b) ? rank(a) - rank(b) : String.valueOf(a).compareTo(String.valueOf(b));
  }

  private static int rank(@Nullable Object value) {
    return value == null ? 0 : value instanceof Number ? 1 : 2;
  }

  private static @Nullable Object valueAt(Fields item, String column) {
    Object value = item;
    for (String name : column.split("\\.", -1)) {
      value = value instanceof Map<?, ?> fields ? fields.get(name) : null;
    }
    return value;
  }

  private static Fields narrowed(Fields item, List<String> columns) {
    if (columns.isEmpty()) {
      return item;
    }
    Fields kept = new Fields();
    item.forEach(
        (name, value) -> {
          if (columns.contains(name)) {
            kept.put(name, value);
          } else if (value instanceof Fields nested) {
            List<String> inner =
                columns.stream()
                    .filter(column -> column.startsWith(name + "."))
                    .map(column -> column.substring(name.length() + 1))
                    .toList();
            if (!inner.isEmpty()) {
              kept.put(name, narrowed(nested, inner));
            }
          }
        });
    return kept;
  }
}
