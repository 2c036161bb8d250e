package dev.apus.internal.drivers.actor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AlarmTest {
  private final ScheduledThreadPoolExecutor timer = Alarm.newTimer();
  private final Semaphore rings = new Semaphore(0);
  private final Alarm alarm = new Alarm(timer, rings::release);

  @AfterEach
  void stopTheTimer() {
    timer.shutdownNow();
  }

  @Test
  void anEarlierTimeTakesThePlaceOfALaterOne() throws InterruptedException {
    alarm.set(60_000, 0);
    alarm.set(1, 0);
    alarm.set(50_000, 0);

    assertThat(rings.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    assertThat(timer.getQueue()).isEmpty();
  }

  @Test
  void aLateRingOfAnEarlierSettingLeavesNoSecondTaskBehind() {
    alarm.set(50_000, 0);
    alarm.rang();
    alarm.set(60_000, 0);
    assertThat(timer.getQueue()).hasSize(1);

    alarm.cancel();
    assertThat(timer.getQueue()).isEmpty();
  }
}
