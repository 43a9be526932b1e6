package dev.ladle.connection.database;

import dev.ladle.core.Threads;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Stands before a test's server, and can fall silent or hang up in its place. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong untilFault = new AtomicLong(Long.MAX_VALUE);
  private final TestDatabase database;
  private volatile boolean hangsUp;

  Relay(TestDatabase behind) throws IOException {
    database = behind.with("port", String.valueOf(listener.getLocalPort()));
    Threads.pool()
        .execute(
            () -> {
              try {
                while (true) {
                  Socket client = listener.accept();
                  Socket server =
                      new Socket(
                          InetAddress.getLoopbackAddress(),
                          Integer.parseInt(behind.settings().get("port")));
                  sockets.addAll(List.of(client, server));
                  Threads.pool().execute(() -> pass(client, server));
                  Threads.pool().execute(() -> pass(server, client));
                }
              } catch (IOException ignored) {
                // The relay was closed.
              }
            });
  }

  TestDatabase database() {
    return database;
  }

  /** After so many more bytes, passes nothing on, and hangs up if asked to. */
  void failAfter(long bytes, boolean hangUp) {
    hangsUp = hangUp;
    untilFault.set(bytes);
  }

  private void pass(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        if (untilFault.addAndGet(-count) >= 0) {
          to.getOutputStream().write(buffer, 0, count);
        } else if (hangsUp) {
          return;
        }
      }
    } catch (IOException ignored) {
      // One side hung up, and now so has the other.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
