package dev.apus.soak.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.apus.localpostgres.Signals;
import dev.apus.soak.Report;
import dev.apus.soak.SoakFailure;
import dev.apus.soak.cluster.BankNode.Call;
import dev.apus.soak.cluster.BankNode.News;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One life of a {@link BankNode}, seen from outside. */
final class NodeProcess implements Teller {
  private static final String DOWNED = "was downed";

  /** Its entrance in the switchboard. */
  final int entrance;

  final int build;

  private final String name;
  private final Process process;
  private final Report report;
  private final PrintWriter calls;

  /** The pipe to a frozen process fills up, which must not hold up the calls to others. */
  private final ExecutorService writer = Executors.newSingleThreadExecutor();

  private final Map<Long, CompletableFuture<String>> open = new ConcurrentHashMap<>();
  private long lastCall;
  private CompletableFuture<Void> look = CompletableFuture.completedFuture(null);
  private volatile NodeView view = NodeView.NONE;
  private volatile String stopReason = "";
  private volatile boolean isReady;
  private volatile boolean isKilled;
  private volatile boolean isGone;
  private boolean isTerminated;

  NodeProcess(String name, int entrance, int build, List<String> command, Report report)
      throws IOException {
    this.name = name;
    this.entrance = entrance;
    this.build = build;
    this.report = report;
    process =
        new ProcessBuilder(command).redirectError(report.file(name + ".log").toFile()).start();
    calls = new PrintWriter(process.outputWriter(UTF_8), /* autoFlush= */ true);
    report.log("%s: build %d at %d, JVM %d".formatted(name, build, entrance, process.pid()));
    new Thread(this::listen, name).start();
  }

  @Override
  public CompletionStage<Void> send(Deposit deposit) {
    return call(Call.SEND, deposit.toText()).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Balance> query(Book book) {
    return call(Call.QUERY, book.toText()).thenApply(Balance::parse);
  }

  synchronized CompletableFuture<String> call(Call call, Object argument) {
    if (isGone) {
      return CompletableFuture.failedFuture(new NodeLost(name));
    }
    long number = ++lastCall;
    CompletableFuture<String> answer = new CompletableFuture<>();
    open.put(number, answer);
    writer.execute(() -> calls.println(number + " " + call + " " + argument));
    return answer;
  }

  /** Asks for a newer {@link #view}, unless it is still waiting for one. */
  void lookAgain() {
    if (isReady && look.isDone()) {
      look = call(Call.STATUS, "").thenApply(NodeView::parse).thenAccept(this::see);
    }
  }

  NodeView view() {
    return view;
  }

  boolean isReady() {
    return isReady && !isGone && stopReason.isEmpty();
  }

  /** Whether the process has ended, and all that it said has been heard. */
  boolean isGone() {
    return isGone;
  }

  boolean wasReady() {
    return isReady;
  }

  boolean wasKilled() {
    return isKilled;
  }

  boolean wasTerminated() {
    return isTerminated;
  }

  boolean wasDowned() {
    return stopReason.contains(DOWNED);
  }

  /** Empty unless the node has given up by itself. */
  String stopReason() {
    return stopReason;
  }

  /** Sends SIGKILL, and waits until the process has gone. */
  void kill() {
    report.log(name + ": SIGKILL");
    isKilled = true;
    // Process.destroyForcibly would close the pipes, with answers still in them.
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  void terminate() {
    report.log(name + ": SIGTERM");
    isTerminated = true;
    process.toHandle().destroy();
  }

  void signal(String signal) throws IOException {
    if (Signals.send(signal, process)) {
      report.log(name + ": SIG" + signal);
    }
  }

  void dumpThreads() throws IOException, InterruptedException {
    report.diagnose(process, "Thread.print", name + ".threads");
  }

  @Override
  public String toString() {
    return name;
  }

  private void see(NodeView latest) {
    if (!latest.equals(view)) {
      report.log(name + ": " + latest);
    }
    view = latest;
  }

  private void listen() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        hear(line);
      }
    } catch (IOException | RuntimeException e) {
      stopReason = "Its answers cannot be read: " + e;
      process.destroyForcibly();
    }
    report.log(name + ": exit status " + process.onExit().join().exitValue());
    synchronized (this) {
      isGone = true;
      writer.shutdownNow();
    }
    open.values().forEach(answer -> answer.completeExceptionally(new NodeLost(name)));
  }

  private void hear(String line) {
    String[] words = line.split(" ", 2);
    News news = News.valueOf(words[0]);
    switch (news) {
      case READY -> isReady = true;
      case STOPPED -> stopReason = words[1];
      case DONE, FAILED -> {
        String[] answer = words[1].split(" ", 2);
        CompletableFuture<String> call = requireNonNull(open.remove(Long.parseLong(answer[0])));
        if (news == News.DONE) {
          call.complete(answer[1]);
        } else {
          call.completeExceptionally(
              wasDowned() || answer[1].contains(DOWNED)
                  ? new NodeLost(name)
                  : new SoakFailure(answer[1]));
        }
        return;
      }
    }
    report.log(name + ": " + line);
  }
}
