package io.warren.broker.engine.transaction;

import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.lang.System.Logger.Level.WARNING;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.QueueRecords;
import io.warren.broker.engine.queue.Queues;
import io.warren.broker.loop.Alarm;
import io.warren.broker.loop.Guard;
import io.warren.broker.session.Branch;
import io.warren.broker.session.Branch.State;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Branches;
import io.warren.broker.session.Transaction;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.segment.Entry;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ends transactions, and keeps the prepared ones. A commit writes ordinary records, and is atomic
 * because the log replays all of one operation or none.
 */
public final class Transactions implements Branches {
  private static final System.Logger LOG = System.getLogger(Transactions.class.getName());
  private static final long DOUBT_AFTER_MILLIS = 60_000;
  private static final int MOST_REPORTED = 20;

  /** The work is empty once the outcome is heuristic. */
  private record Prepared(Branch branch, Work work) {}

  final Guard guard;
  private final Queues queues;
  private final Journal journal;
  private final long weightLimit;
  private final Map<BranchId, Prepared> branches = new LinkedHashMap<>();
  private final Alarm doubtAlarm;
  private long weight;

  /** The limit is on the messages of all unfinished transactions together, in bytes. */
  public Transactions(Guard guard, Queues queues, Journal journal, long weightLimit) {
    this.guard = guard;
    this.queues = queues;
    this.journal = journal;
    this.weightLimit = weightLimit;
    this.doubtAlarm = guard.alarm(() -> reportDoubt(DOUBT_AFTER_MILLIS));
  }

  public Transaction begin() {
    return new OpenTransaction(this);
  }

  public long memoryUsed() {
    return weight;
  }

  void admit(Work work, long more) {
    if (weight + more > weightLimit) {
      throw PRECONDITION_FAILED.because(
          ("unfinished transactions may hold %d bytes; this one holds %d and others %d."
                  + " Commit more often, or raise memory-budget")
              .formatted(weightLimit, work.weight() + more, weight - work.weight()));
    }
    weight += more;
  }

  void commit(Work work) {
    weight -= work.weight();
    work.commit(queues);
  }

  void rollback(Work work) {
    weight -= work.weight();
    work.rollback();
  }

  void prepare(BranchId id, String owner, Work work) {
    if (branches.containsKey(id)) {
      throw PRECONDITION_FAILED.because("branch " + id + " is prepared already");
    }
    Instant now = Instant.ofEpochMilli(guard.now());
    Branch branch =
        new Branch(id, owner, State.PREPARED, now, work.publishCount(), work.settlements().size());
    Prepared prepared = new Prepared(branch, work);
    branches.put(id, prepared);
    write(journal, prepared);
    doubtAlarm.ringIn(DOUBT_AFTER_MILLIS);
  }

  @Override
  public List<Branch> list() {
    return branches.values().stream().map(Prepared::branch).toList();
  }

  @Override
  public @Nullable Branch find(BranchId id) {
    Prepared prepared = branches.get(id);
    return prepared == null ? null : prepared.branch;
  }

  @Override
  public void commit(BranchId id) {
    guard.run(() -> commit(drop(existing(id, true))));
  }

  @Override
  public void rollback(BranchId id) {
    guard.run(() -> rollback(drop(existing(id, true))));
  }

  @Override
  public void resolve(BranchId id, boolean commit) {
    guard.run(
        () -> {
          Prepared prepared = existing(id, true);
          writeOutcome(journal, id, commit);
          markHeuristic(prepared, commit);
          if (commit) {
            commit(prepared.work);
          } else {
            rollback(prepared.work);
          }
          LOG.log(
              WARNING,
              "An operator %s branch %s".formatted(commit ? "committed" : "rolled back", id));
        });
  }

  @Override
  public void forget(BranchId id) {
    guard.run(() -> drop(existing(id, false)));
  }

  private Prepared existing(BranchId id, boolean undecided) {
    Prepared prepared = branches.get(id);
    if (prepared == null || (prepared.branch.state() == State.PREPARED) != undecided) {
      throw NOT_FOUND.because(
          "no %s branch %s".formatted(undecided ? "prepared" : "heuristic", id));
    }
    return prepared;
  }

  private Work drop(Prepared prepared) {
    branches.remove(prepared.branch.id());
    writeId(journal.record(RecordType.FORGET_BRANCH), prepared.branch.id());
    return prepared.work;
  }

  private void markHeuristic(Prepared prepared, boolean commit) {
    Branch was = prepared.branch;
    State state = commit ? State.HEURISTIC_COMMIT : State.HEURISTIC_ROLLBACK;
    Branch now =
        new Branch(
            was.id(), was.owner(), state, was.preparedAt(), was.publishes(), was.settlements());
    branches.put(was.id(), new Prepared(now, new Work()));
  }

  private void reportDoubt(long leastAge) {
    List<Branch> undecided =
        list().stream().filter(each -> each.state() == State.PREPARED).toList();
    for (Branch branch : undecided.subList(0, Math.min(undecided.size(), MOST_REPORTED))) {
      long age = guard.now() - branch.preparedAt().toEpochMilli();
      if (age >= leastAge) {
        LOG.log(
            WARNING,
            "Branch %s has been in doubt for %d s (one of %d); it waits for its transaction manager"
                .formatted(branch.id(), age / 1000, undecided.size()));
      }
    }
    if (!undecided.isEmpty()) {
      doubtAlarm.ringIn(DOUBT_AFTER_MILLIS);
    }
  }

  // Checkpoints and recovery

  public void checkpoint(Journal out) {
    for (Prepared prepared : branches.values()) {
      write(out, prepared);
      State state = prepared.branch.state();
      if (state != State.PREPARED) {
        writeOutcome(out, prepared.branch.id(), state == State.HEURISTIC_COMMIT);
      }
    }
  }

  /** What an ending did to the queues follows in records of its own. */
  public void replay(RecordType type, RecordReader in, QueueRecords records) {
    BranchId id = new BranchId((int) in.number(), in.text(), in.text());
    switch (type) {
      case PREPARE -> {
        Branch branch =
            new Branch(
                id,
                in.text(),
                State.PREPARED,
                Instant.ofEpochMilli(in.number()),
                in.count(),
                in.count());
        branches.put(id, new Prepared(branch, Work.read(in, records)));
      }
      case HEURISTIC -> {
        boolean commit = in.flag();
        markHeuristic(existing(id, true), commit);
      }
      default -> branches.remove(id);
    }
  }

  /** Reserves room again, and returns the entries that prepared transactions hold. */
  public Set<Entry> recovered() {
    Set<Entry> held = new HashSet<>();
    for (Prepared prepared : branches.values()) {
      weight += prepared.work.weight();
      prepared.work.reserve(true);
      prepared.work.settlements().forEach(settlement -> held.add(settlement.entry()));
    }
    reportDoubt(Long.MIN_VALUE);
    return held;
  }

  private static void write(Journal out, Prepared prepared) {
    Branch branch = prepared.branch;
    prepared.work.write(
        writeId(out.record(RecordType.PREPARE), branch.id())
            .text(branch.owner())
            .number(branch.preparedAt().toEpochMilli())
            .number(branch.publishes())
            .number(branch.settlements()));
  }

  private static void writeOutcome(Journal out, BranchId id, boolean commit) {
    writeId(out.record(RecordType.HEURISTIC), id).flag(commit);
  }

  private static RecordWriter writeId(RecordWriter out, BranchId id) {
    return out.number(Integer.toUnsignedLong(id.formatId()))
        .text(id.globalId())
        .text(id.qualifier());
  }
}
