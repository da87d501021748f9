package io.warren.broker.store.simulation;

import io.warren.broker.engine.Engine;
import io.warren.broker.engine.EngineOptions;
import io.warren.broker.engine.StoreCheck;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.Pressure;
import io.warren.broker.store.checkpoint.CheckpointReader;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.simulation.SimulatedDisk.Fate;
import io.warren.broker.store.simulation.SimulatedDisk.Step;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * One seed's story: a broker lives and dies again and again on one disk.
 *
 * <p>Each step of the workload also stores its own number in the broker's catalog. After a crash
 * that number must be no lower than the last one confirmed, and everything else must be exactly as
 * the model had it after that step.
 */
final class Simulation {
  private static final int LIVES = 12;
  private static final long SETTLING_MILLIS = 1_000;

  private final Random random;
  private final Tally tally;
  private final BooleanSupplier skipThisSync;
  private final Map<Long, Model> history = new HashMap<>(Map.of(0L, new Model()));
  private SimulatedDisk nextDisk;
  private long confirmed;
  private long day = 20_000;
  private long clock = day * QueueKind.DAY;
  private int numbers;

  Simulation(long seed, Tally tally, BooleanSupplier skipThisSync) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.tally = tally;
    this.skipThisSync = skipThisSync;
    this.nextDisk = new SimulatedDisk(random);
  }

  void run() throws IOException {
    for (int life = 0; life < LIVES; life++) {
      if (random.nextInt(6) == 0) {
        clock = ++day * QueueKind.DAY;
      }
      new Life().live();
    }
    new Life().liveOut();
  }

  /** From one start of the broker to its end. */
  private final class Life {
    private final SimulatedDisk disk = nextDisk;
    private final SimulatedLoop loop = new SimulatedLoop(random, clock, random.nextBoolean());
    private final EngineOptions options =
        new EngineOptions(
            16_000L << random.nextInt(8), 8 << 20, 0, List.of("/"), 16_000L << random.nextInt(5));

    /** The kind of disk step that counts towards the crash, or null for all. */
    private Step fatalKind;

    private int stepsToCrash = Integer.MAX_VALUE;
    private int syncsToFailure = Integer.MAX_VALUE;
    private double writeFailureRate;
    private boolean faulted;
    private boolean mayOverlap;
    private Engine engine;
    private Model model;
    private Workload workload;

    Life() {
      nextDisk = null;
      disk.faults(this::before);
    }

    void live() throws IOException {
      if (random.nextInt(16) == 0 && disk.list().contains(CheckpointReader.NAME)) {
        try (StoreCheck check = new StoreCheck(disk, new SimulatedDisk(random))) {
          Comparison.expect("damage after a mere crash", check.findings(), List.of());
        }
      }
      planFaults();
      if (start()) {
        for (int left = random.nextInt(400); left > 0 && isAlive(); left--) {
          act();
        }
        if (isAlive() && random.nextBoolean()) {
          stop();
        }
      }
      if (engine != null && engine.stopped().toCompletableFuture().isCompletedExceptionally()) {
        Throwable cause = engine.stopped().handle((ok, e) -> e).toCompletableFuture().join();
        if (!(cause instanceof SyncFailedException) || syncsToFailure > 0) {
          throw new AssertionError("the engine stopped", cause);
        }
      } else if (engine != null && syncsToFailure <= 0 && isAlive()) {
        loop.runFor(0);
        Comparison.expect("running after a failed sync", isAlive(), false);
      }
      crash();
      clock = loop.now();
    }

    /** Without faults: everything must come out in order, and the broker must fall silent. */
    void liveOut() throws IOException {
      disk.makeRoom();
      Comparison.expect("started", start(), true);
      loop.runFor(SETTLING_MILLIS);
      step(workload::drain);
      engine.close();
      Comparison.expect("open files", disk.openFiles(), 0);
    }

    private void planFaults() {
      if (random.nextBoolean()) {
        disk.makeRoom();
      }
      int plan = random.nextInt(10);
      if (plan < 7 && disk.hasUnsyncedRename()) {
        // A killed process has left a name that the next one sees, and that may yet be undone.
        fatalKind = random.nextBoolean() ? Step.SYNC_DIRECTORY : Step.WRITE;
        stepsToCrash = 1 + random.nextInt(2);
      } else if (plan < 1) {
        stepsToCrash = 1 + random.nextInt(1 + random.nextInt(20)); // Most likely in recovery.
      } else if (plan < 4) {
        fatalKind = Step.SYNC_DIRECTORY;
        stepsToCrash = 4 + random.nextInt(12);
      } else if (plan < 6) {
        fatalKind = List.of(Step.values()).get(random.nextInt(Step.values().length));
        stepsToCrash = 1 + random.nextInt(60);
      } else if (plan < 9) {
        stepsToCrash = 1 + random.nextInt(400);
      } else {
        syncsToFailure = 1 + random.nextInt(60);
      }
      writeFailureRate = random.nextInt(6) == 0 ? 0.03 : 0;
    }

    private boolean start() throws IOException {
      boolean full = disk.freeBytes() < 1L << 30;
      try {
        engine = Engine.open(options, disk, loop);
      } catch (IOException e) {
        if (e instanceof DamageException || !(faulted || full)) {
          throw e;
        }
        return false;
      }
      if (!isAlive()) {
        return false;
      }
      FieldTable marker = engine.catalog().section("simulation").get("step");
      long step = marker == null ? 0 : (Long) marker.toJava().get("number");
      if (step < confirmed) {
        throw new AssertionError("step " + confirmed + " was confirmed; " + step + " is the last");
      }
      confirmed = step; // What recovery has shown must never be taken back.
      model = history.get(step);
      model.restart();
      history.clear();
      history.put(step, model.copy());
      if (settleAndCompare()) {
        workload = new Workload(engine, model, random, () -> ++numbers, this::confirm);
        step(workload::declareAll);
        mayOverlap = syncsToFailure > 1_000; // A stopping engine would wait for the job beneath it.
      }
      return isAlive();
    }

    private void act() {
      int choice = random.nextInt(400);
      if (choice < 4) {
        loop.advance(++day * QueueKind.DAY - loop.now());
        settleAndCompare();
      } else if (choice < 6) {
        disk.leaveFree(random.nextInt(20_000));
        tally.count("full disks");
      } else if (choice < 10) {
        disk.makeRoom();
      } else if (choice < 12) {
        loop.runFor(random.nextInt(7_000));
      } else {
        actBriefly();
      }
    }

    private void actBriefly() {
      int choice = random.nextInt(20);
      if (choice < 7) {
        loop.runTask(() -> step(workload::act));
      } else if (choice == 7) {
        loop.advance(random.nextInt(random.nextInt(10) == 0 ? 400 : 15));
      } else {
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
          loop.step();
        }
      }
    }

    private void step(Runnable action) {
      model.beginStep(loop.now());
      long step = model.step;
      try {
        engine.catalog().put("simulation", "step", FieldTable.of(Map.of("number", step)));
        action.run();
      } catch (BrokerException e) {
        if (isAlive()) {
          throw e;
        }
      }
      history.put(step, model.copy());
      tally.count("workload steps");
      if (random.nextInt(3) > 0) {
        engine.whenDurable(() -> confirm(step));
      }
    }

    private void confirm(long step) {
      if (nextDisk == null && step > confirmed) {
        confirmed = step;
        history.keySet().removeIf(each -> each < step);
      }
    }

    /** With a disk that works, the engine must catch up with the clock by itself. */
    private boolean settleAndCompare() {
      double rate = writeFailureRate;
      boolean overlapped = mayOverlap;
      writeFailureRate = 0;
      mayOverlap = false;
      disk.makeRoom();
      loop.runFor(SETTLING_MILLIS);
      if (engine.pressure() != Pressure.NONE) {
        loop.runFor(5 * SETTLING_MILLIS);
      }
      if (isAlive()) {
        Comparison.expect("pressure", engine.pressure(), Pressure.NONE);
        model.passTime(loop.now());
        Comparison.check(engine, model);
        tally.count("comparisons");
      }
      writeFailureRate = rate;
      mayOverlap = overlapped;
      return isAlive();
    }

    private void stop() throws IOException {
      mayOverlap = false;
      boolean full = disk.freeBytes() < 1L << 30;
      try {
        engine.close();
        confirm(model.step);
        tally.count("orderly stops");
      } catch (IOException e) {
        if (!faulted && !full) {
          throw e;
        }
      }
    }

    private boolean isAlive() {
      return nextDisk == null && !engine.stopped().toCompletableFuture().isDone();
    }

    private Fate before(Step step) {
      while (mayOverlap && loop.isInJob() && isAlive() && random.nextInt(3) == 0) {
        actBriefly(); // The other threads go on while this one waits for the disk.
      }
      if ((fatalKind == null || fatalKind == step) && --stepsToCrash == 0) {
        crash();
      }
      if (step == Step.SYNC_FILE || step == Step.SYNC_DIRECTORY) {
        return --syncsToFailure == 0
            ? fail("failed syncs")
            : skipThisSync.getAsBoolean() ? Fate.SKIPPED : Fate.DONE;
      }
      return random.nextDouble() < writeFailureRate ? fail("failed writes") : Fate.DONE;
    }

    private Fate fail(String kind) {
      faulted = true;
      tally.count(kind);
      return Fate.FAILED;
    }

    /**
     * Takes the disk's image. The engine finishes its task, but nothing it does counts any more.
     */
    private void crash() {
      if (nextDisk == null) {
        boolean wasKilled = random.nextInt(5) < 2;
        nextDisk = wasKilled ? disk.afterKill() : disk.afterPowerLoss();
        if (engine == null || !engine.stopped().toCompletableFuture().isDone()) {
          tally.count(Tally.CRASHES);
          tally.count(wasKilled ? "kills" : "power losses");
          tally.count(engine == null ? "crashes in recovery" : "crashes at work");
        }
      }
    }
  }
}
