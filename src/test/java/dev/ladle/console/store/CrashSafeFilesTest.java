package dev.ladle.console.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashSafeFilesTest {
  private static final int BLOCK = 4096;

  /** The size past which the file cannot grow. */
  private static volatile long room;

  /** How many more blocks are written before the process is taken to be killed. */
  private static volatile long life;

  /** A disk that takes a block at a time, and may stop in the middle of a write. */
  public static final class Frail extends FilePathWrapper {
    @Override
    public String getScheme() {
      return "frail";
    }

    @Override
    public FileChannel open(String mode) throws IOException {
      FileChannel file = getBase().open(mode);
      return new FileBaseDefault() {
        @Override
        public synchronized int write(ByteBuffer bytes, long position) throws IOException {
          if (position >= room || life == 0) {
            throw new IOException("No space left on device");
          }
          life = life - 1;
          int written =
              file.write(
                  bytes.slice(bytes.position(), Math.min(BLOCK, bytes.remaining())), position);
          bytes.position(bytes.position() + written);
          return written;
        }

        @Override
        protected void implTruncate(long size) throws IOException {
          if (life > 0) {
            file.truncate(size);
          }
        }

        @Override
        public synchronized int read(ByteBuffer bytes, long position) throws IOException {
          return file.read(bytes, position);
        }

        @Override
        public long size() throws IOException {
          return file.size();
        }

        @Override
        public FileLock tryLock(long position, long size, boolean shared) throws IOException {
          return file.tryLock(position, size, shared);
        }

        @Override
        protected void implCloseChannel() throws IOException {
          file.close();
        }
      };
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noCommittedRowIsLostWhenTheDiskFillsOrAWriteIsCutShort(boolean full, @TempDir Path folder)
      throws IOException, SQLException {
    FilePath.register(new Frail());
    List<String> losses = new ArrayList<>();
    for (int round = 0; round < 15; round++) {
      room = Long.MAX_VALUE;
      life = Long.MAX_VALUE;
      Home home = new Home(folder.resolve("home" + round));
      // With a short retention, H2 soon writes into freed space, as one that has run long does.
      String url =
          StoreLocation.of(home, Map.of()).url().replace("safe:", "safe:frail:")
              + ";RETENTION_TIME=30";
      int committed = 0;
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("create table t (n int primary key, pad varchar(2000))");
        while (committed < 2000) {
          statement.execute("insert into t values (" + committed + ", repeat('x', 1000))");
          if (++committed == 15) {
            new Cancellation().sleep(Duration.ofMillis(40));
          } else if (committed == 20 + round && full) {
            room = Files.size(home.database().resolve("ladle.mv.db")) + BLOCK * (round % 3L);
          } else if (committed == 20 + round) {
            life = 1L + round % 7;
          }
        }
      } catch (SQLException stopped) {
        assertThat(committed).isGreaterThanOrEqualTo(20);
      }
      life = Long.MAX_VALUE;
      for (int opening = 0; opening < 2; opening++) {
        try (Connection connection = DriverManager.getConnection(url);
            ResultSet rows = connection.createStatement().executeQuery("select count(*) from t")) {
          rows.next();
          if (rows.getInt(1) < committed) {
            losses.add(
                "round "
                    + round
                    + ", opening "
                    + opening
                    + ": "
                    + rows.getInt(1)
                    + " of "
                    + committed);
          }
        } catch (SQLException stillFull) {
          assertThat(room).as("%s", stillFull).isLessThan(Long.MAX_VALUE);
        }
        room = Long.MAX_VALUE;
      }
    }
    assertThat(losses).isEmpty();
  }
}
