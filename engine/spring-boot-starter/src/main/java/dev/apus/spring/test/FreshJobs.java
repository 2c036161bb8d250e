package dev.apus.spring.test;

import org.springframework.context.Lifecycle;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;

/**
 * Gives each test new jobs, although its context is kept. Injected handles follow by themselves.
 */
final class FreshJobs implements TestExecutionListener {
  @Override
  public void afterTestMethod(TestContext test) {
    if (test.hasApplicationContext()) {
      Lifecycle jobs = test.getApplicationContext().getBean("apusJobs", Lifecycle.class);
      jobs.stop();
      jobs.start();
      // An instance that serves several tests would keep a driver that is closed.
      test.setAttribute(
          DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE, true);
    }
  }
}
