package dev.ladle.testing;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.internet.MimeMessage;
import java.util.List;

/** GreenMail on loopback, without encryption, with the one account "etl". */
public final class MailServer implements AutoCloseable {
  private final GreenMail server =
      new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));

  public MailServer() {
    server.start();
    server.setUser("etl@example.com", "etl", "mail-Secret");
  }

  public int port() {
    return server.getSmtp().getPort();
  }

  /** The settings of a connection to it. */
  public String settings() {
    return "{type: smtp, host: 127.0.0.1, port: %d, security: none, user: etl, password: mail-Secret, from: 'Ladle <etl@example.com>'}"
        .formatted(port());
  }

  /** One for each recipient of each mail. */
  public List<MimeMessage> received() {
    return List.of(server.getReceivedMessages());
  }

  @Override
  public void close() {
    server.stop();
  }
}
