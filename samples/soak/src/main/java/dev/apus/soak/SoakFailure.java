package dev.apus.soak;

/** The job did what it must not, which ends the run. */
public final class SoakFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SoakFailure(String message) {
    super(message);
  }
}
