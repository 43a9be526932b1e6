package dev.ladle.temporal;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/**
 * One workflow an attempt, with one activity, so no history grows with a loop. It carries only the
 * name of a {@link Mailbox}.
 */
@WorkflowInterface
public interface AttemptWorkflow {
  @WorkflowMethod(name = "LadleAttempt")
  void run(String mailbox);

  /** What a worker does. */
  @ActivityInterface(namePrefix = "Ladle")
  interface Work {
    void carryOut(String mailbox);
  }

  /** A pipeline's own failure is a result, so Temporal tries again only when a worker is lost. */
  final class Handing implements AttemptWorkflow {
    static final int MOST_TRIES = 5;

    @Override
    public void run(String mailbox) {
      ActivityOptions options =
          ActivityOptions.newBuilder()
              .setStartToCloseTimeout(Duration.ofDays(365))
              .setHeartbeatTimeout(Duration.ofSeconds(15))
              .setRetryOptions(RetryOptions.newBuilder().setMaximumAttempts(MOST_TRIES).build())
              .build();
      Workflow.newActivityStub(Work.class, options).carryOut(mailbox);
    }
  }
}
