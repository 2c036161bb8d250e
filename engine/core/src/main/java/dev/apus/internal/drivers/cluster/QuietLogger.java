package dev.apus.internal.drivers.cluster;

import org.apache.pekko.event.Logging;
import org.apache.pekko.event.slf4j.Slf4jLogger;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Pekko's bridge to SLF4J, without the line that it logs at its start whatever Pekko's level is.
 */
public final class QuietLogger extends Slf4jLogger {
  @Override
  public void aroundReceive(PartialFunction<Object, BoxedUnit> receive, Object message) {
    if (message instanceof Logging.InitializeLogger) {
      sender().tell(Logging.loggerInitialized(), self());
    } else {
      super.aroundReceive(receive, message);
    }
  }
}
