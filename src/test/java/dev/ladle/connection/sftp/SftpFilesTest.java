package dev.ladle.connection.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ladle.connection.file.RemoteFiles;
import dev.ladle.connection.file.RemoteFilesContract;
import dev.ladle.core.Json;
import dev.ladle.testing.SftpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SftpFilesTest extends RemoteFilesContract {
  @TempDir Path root;
  @AutoClose SftpServer server;
  Path folder;

  @BeforeEach
  void start() throws IOException {
    folder = Files.createDirectory(root.resolve("drop"));
    server = new SftpServer(root);
  }

  @Override
  protected String settings() {
    return server.settings().replace("}", ", folder: /drop}");
  }

  @Override
  protected List<String> everything() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .toList();
    }
  }

  @Test
  void anUnknownOrChangedKeyGetsNoPasswordAndItsFingerprintIsShown() {
    assertThatThrownBy(open(settings().replace("'" + server.fingerprint() + "'", "[]"))::test)
        .hasMessageContaining("host-key: " + server.fingerprint());
    assertThatThrownBy(open(settings().replace(server.fingerprint(), "SHA256:other"))::test)
        .hasMessageContainingAll(server.fingerprint(), "not the one");

    assertThat(server.passwordsSeen()).isZero();
  }

  @Test
  void signsInWithAnEncryptedKeyEvenIfItsLineBreaksWereLost() throws Exception {
    var encryption = new OpenSSHKeyEncryptionContext();
    encryption.setPassword("phrase-Secret");
    encryption.setCipherType("256");
    var written = new ByteArrayOutputStream();
    OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(
        server.userKey(), "", encryption, written);
    String key = written.toString(UTF_8);
    UnaryOperator<String> withKey =
        text ->
            settings()
                .replace(
                    "password: sftp-Secret",
                    "passphrase: phrase-Secret, private-key: " + Json.write(text));

    assertThat(open(withKey.apply(key)).test()).isEqualTo("signed in as etl, in /drop");
    assertThat(open(withKey.apply(key.replace("\n", ""))).test()).contains("signed in");
    assertThatThrownBy(open(withKey.apply("~/.ssh/id_ed25519"))::test)
        .hasMessageContaining("the key's own text");
  }

  @Test
  void aRefusedPasswordIsNotTriedAgain() {
    RemoteFiles store = open(settings().replace("-Secret", "-Wrong"));
    assertThatThrownBy(store::test).hasMessageContaining("refused the password");
    int tries = server.passwordsSeen();

    assertThatThrownBy(() -> store.list("*")).hasMessageContaining("refused the password");

    assertThat(server.passwordsSeen()).isEqualTo(tries);
  }

  @Test
  void aReplacedFileKeepsItsPermissions() throws IOException {
    Path file =
        Files.setPosixFilePermissions(
            Files.writeString(folder.resolve("a.csv"), "old"),
            PosixFilePermissions.fromString("rw-------"));

    write(open(settings()), "a.csv", "new");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aServerThatCannotSwapFilesTakesNewOnesOnly() throws IOException {
    server.dropExtensions();
    RemoteFiles store = open(settings());

    write(store, "a.csv", "old");

    assertThatThrownBy(() -> write(store, "a.csv", "new"))
        .hasMessageContaining("cannot replace a file at one stroke");
    assertThat(folder.resolve("a.csv")).hasContent("old");
  }

  @Test
  void connectsAgainAfterTheServerHungUp() {
    RemoteFiles store = open(settings());
    store.test();

    server.hangUp();

    await().ignoreExceptions().until(() -> store.list("*").isEmpty());
    assertThat(server.passwordsSeen()).isEqualTo(2);
  }

  @Test
  void aStoppedServerIsNamed() throws IOException {
    String settings = settings();
    server.close();

    assertThatThrownBy(open(settings)::test)
        .hasMessageContaining("nothing accepts connections at 127.0.0.1");
  }
}
