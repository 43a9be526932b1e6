package dev.ladle.connection.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connection.file.FileEntry;
import dev.ladle.connection.file.RemoteFiles;
import dev.ladle.connection.file.RemoteFilesContract;
import dev.ladle.core.Cancelled;
import dev.ladle.core.Threads;
import dev.ladle.testing.S3Server;
import dev.ladle.testing.WebServer;
import dev.ladle.testing.WebServer.Reply;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class S3FilesTest extends RemoteFilesContract {
  static S3Server server;
  final String folder = UUID.randomUUID().toString();

  @BeforeAll
  static void start() throws IOException {
    server = S3Server.shared();
  }

  @Override
  protected String settings() {
    return server.settings(folder);
  }

  @Override
  protected List<String> everything() {
    return server.keys(folder);
  }

  @Test
  void aMissingBucketIsNotTakenForAMissingFile() {
    assertThatThrownBy(() -> open(settings().replace("bucket: lake", "bucket: pond")).list("a.csv"))
        .hasMessageContaining("NoSuchBucket");
  }

  @Test
  void anUploadThatWasDroppedIsNotTakenForPublished() throws IOException {
    RemoteFiles store = open(settings());
    write(store, "a.csv", "old");
    String ticket = stage(store, "a.csv", "new");

    store.discard(ticket, "a.csv");

    assertThat(store.publish(ticket, "a.csv")).isFalse();
  }

  @Test
  void aListingReadsEveryPage() {
    try (WebServer paged = new WebServer()) {
      String page =
          "<ListBucketResult>%s<Contents><Key>%s</Key><Size>1</Size><LastModified>2024-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>";
      paged.answer(
          Reply.of(
              200,
              page.formatted(
                  "<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>",
                  "day-1")),
          Reply.of(200, page.formatted("", "day-2")));

      assertThat(open(at(paged)).list("day-*"))
          .extracting(FileEntry::path)
          .containsExactly("day-1", "day-2");
      assertThat(paged.calls().get(1).query())
          .containsEntry("continuation-token", "t")
          .containsEntry("prefix", "day-");
    }
  }

  @Test
  void cancellingDoesNotWaitForAStalledDownload() {
    try (WebServer stalled = new WebServer()) {
      stalled.answer(
          call -> {
            var unused = Threads.timer().schedule(cancellation::cancel, 100, TimeUnit.MILLISECONDS);
            return Reply.stalled();
          });

      assertThatThrownBy(() -> open(at(stalled)).fetch("a.csv", scratch, cancellation))
          .isInstanceOf(Cancelled.class);
    }
  }

  static String at(WebServer other) {
    return "{type: s3, endpoint: '"
        + other.url()
        + "', bucket: lake, access-key: a, secret-key: Secret}";
  }
}
