package dev.ladle.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server on loopback, over one folder, speaking version 3 as OpenSSH does. */
public final class SftpServer implements AutoCloseable {
  private final SshServer server = SshServer.setUpDefaultServer();
  private final KeyPair hostKey = newKey();
  private final KeyPair userKey = newKey();
  private final AtomicInteger passwordsSeen = new AtomicInteger();

  public SftpServer(Path root) throws IOException {
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
    server.setPasswordAuthenticator(
        (user, password, session) ->
            passwordsSeen.incrementAndGet() > 0 && password.equals("sftp-Secret"));
    server.setPublickeyAuthenticator(
        (user, key, session) -> KeyUtils.compareKeys(key, userKey.getPublic()));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.setFileSystemFactory(new VirtualFileSystemFactory(root));
    SftpModuleProperties.SFTP_VERSION.set(server, 3);
    server.start();
  }

  private static KeyPair newKey() {
    try {
      return KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException(missing);
    }
  }

  /** The settings of a connection to it. */
  public String settings() {
    return "{type: sftp, host: 127.0.0.1, port: %d, host-key: '%s', user: etl, password: sftp-Secret}"
        .formatted(server.getPort(), fingerprint());
  }

  public String fingerprint() {
    return KeyUtils.getFingerPrint(hostKey.getPublic());
  }

  public KeyPair userKey() {
    return userKey;
  }

  public int passwordsSeen() {
    return passwordsSeen.get();
  }

  /** Makes it a server that cannot rename one file over another. */
  public void dropExtensions() {
    SftpModuleProperties.OPENSSH_EXTENSIONS.set(server, "fsync@openssh.com=1");
  }

  public void hangUp() {
    server.getActiveSessions().forEach(session -> session.close(true));
  }

  @Override
  public void close() throws IOException {
    server.stop(true);
  }
}
