package dev.ladle.remote;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Cancelled;
import dev.ladle.run.Status;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Takes a child for each order, once one of a few turns is free. For previews, which no queue holds
 * back.
 */
public record InTurn(Children children, Semaphore turns) implements Courier {
  @Override
  public Bulletin deliver(Order order, Consumer<Bulletin> bulletins, Cancellation cancellation) {
    try {
      while (!turns.tryAcquire()) {
        cancellation.sleep(Duration.ofMillis(20));
      }
    } catch (Cancelled gaveUp) {
      return Bulletin.stopped(Status.CANCELLED, null);
    }
    try (Courier courier = children.courier()) {
      return courier.deliver(order, bulletins, cancellation);
    } finally {
      turns.release();
    }
  }

  @Override
  public void close() {}
}
