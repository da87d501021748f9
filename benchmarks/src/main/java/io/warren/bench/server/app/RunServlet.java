package io.warren.bench.server.app;

import jakarta.ejb.EJB;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Does one run, and answers with its nanoseconds and the server's CPU nanoseconds. With {@code
 * senders} it times sending, one transaction each, and adds the median and 99th percentile of a
 * call; otherwise it times draining the given {@code queue}.
 */
@WebServlet("/run")
@SuppressWarnings("NullAway.Init")
public class RunServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final int FILL_BATCH = 500;

  @EJB transient Sender sender;
  @EJB transient Rows rows;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    int count = Integer.parseInt(request.getParameter("count"));
    String senders = request.getParameter("senders");
    Round round = Round.begin(count);
    try {
      response
          .getWriter()
          .print(
              senders != null
                  ? send(round, count, Integer.parseInt(senders))
                  : drain(round, count, request.getParameter("queue")));
    } catch (InterruptedException | ExecutionException e) {
      throw new ServletException(e);
    }
  }

  private String send(Round round, int count, int threads)
      throws InterruptedException, ExecutionException {
    AtomicInteger next = new AtomicInteger();
    long[] calls = new long[count];
    Callable<Boolean> sending =
        () -> {
          for (int number = next.getAndIncrement();
              number < count;
              number = next.getAndIncrement()) {
            long called = System.nanoTime();
            sender.send(Round.SINK, number, 1);
            calls[number] = System.nanoTime() - called;
          }
          return true;
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    Duration cpu = cpuTime();
    long start = System.nanoTime();
    try {
      for (Future<Boolean> each : pool.invokeAll(Collections.nCopies(threads, sending))) {
        each.get();
      }
    } finally {
      pool.shutdown();
    }
    String answer = answer(System.nanoTime() - start, cpu);
    round.drain(Round.SINK);
    Arrays.sort(calls);
    return answer + " " + calls[count / 2] + " " + calls[(int) (count * 0.99)];
  }

  private String drain(Round round, int count, String queue) throws InterruptedException {
    if (queue.equals(Round.INSERT)) {
      rows.reset();
    }
    for (int first = 0; first < count; first += FILL_BATCH) {
      sender.send(queue, first, Math.min(FILL_BATCH, count - first));
    }
    Duration cpu = cpuTime();
    String answer = answer(round.drain(queue), cpu);
    if (queue.equals(Round.RELAY)) {
      round.drain(Round.SINK);
    }
    return answer;
  }

  private static String answer(long nanos, Duration cpuBefore) {
    return nanos + " " + cpuTime().minus(cpuBefore).toNanos();
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
