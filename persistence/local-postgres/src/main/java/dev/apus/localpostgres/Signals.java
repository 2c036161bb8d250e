package dev.apus.localpostgres;

import java.io.IOException;

/** The signals that the JDK cannot send. */
public final class Signals {
  private Signals() {}

  /** Sends one such as STOP or CONT, and returns whether the process was there to get it. */
  public static boolean send(String name, Process process) throws IOException {
    return process.isAlive()
        && new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .onExit()
                .join()
                .exitValue()
            == 0;
  }
}
