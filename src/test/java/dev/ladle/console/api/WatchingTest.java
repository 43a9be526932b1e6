package dev.ladle.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.ConsoleProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Watching a console from outside: its event streams and its metrics. */
@Tag("packaged")
class WatchingTest {
  private final ConsoleProcess console = ConsoleProcess.shared();
  private final ConsoleProcess.Api api = console.newWorkspace();

  @Test
  void aReaderThatStopsReadingHoldsNothingUpAndMissesNothing() throws IOException {
    api.define(
        "loud",
        """
        steps:
          - {id: make, type: generate, count: 2000}
          - {id: pad, type: compute, columns: {pad: "repeat('x', 10000)"}}
          - {id: show, type: log, header: false}
        """);
    String run = api.launch("loud", "");
    try (Socket reader = new Socket()) {
      reader.setReceiveBufferSize(1 << 16);
      reader.setSoTimeout((int) ConsoleProcess.PATIENCE.toMillis());
      reader.connect(
          new java.net.InetSocketAddress(
              java.net.InetAddress.getLoopbackAddress(), URI.create(console.url()).getPort()));
      String request =
          "GET /api/v1/%s/runs/%s/events HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n"
              .formatted(api.workspace(), run, api.token());
      reader.getOutputStream().write(request.getBytes(UTF_8));

      // The log is 20 MB, far more than the socket's buffers hold.
      assertThat(api.finish(run).get("status").asText()).isEqualTo("succeeded");
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(reader.getInputStream(), UTF_8));
      assertThat(
              lines
                  .lines()
                  .takeWhile(line -> !line.equals("event:end"))
                  .filter(line -> line.contains("xxx"))
                  .count())
          .isEqualTo(2000);
    }
  }

  @Test
  void metricsCountRunsAndRowsAndNeedAToken() {
    console.anonymous().get("/q/metrics").then().statusCode(401);
    double rows = metric("ladle_rows_total");
    double runs = metric("ladle_runs_total{status=\"succeeded\"}");
    api.define(
        "seven",
        "steps: [{id: a, type: generate, count: 7}, {id: b, type: csv-output, path: a.csv}]");
    api.finish(api.launch("seven", ""));
    org.awaitility.Awaitility.await()
        .atMost(ConsoleProcess.PATIENCE)
        .until(() -> metric("ladle_runs_total{status=\"succeeded\"}") > runs);
    assertThat(metric("ladle_rows_total")).isEqualTo(rows + 7);
    assertThat(metric("ladle_queue_wait_seconds_count")).isPositive();
    assertThat(metric("ladle_runs_unfinished{status=\"queued\"}")).isZero();
  }

  private double metric(String name) {
    String text = console.administrator().accept("text/plain").get("/q/metrics").asString();
    assertThat(text).doesNotContain(api.workspace());
    return text.lines()
        .map(line -> line.replace(",}", "}"))
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findFirst()
        .orElseThrow();
  }
}
