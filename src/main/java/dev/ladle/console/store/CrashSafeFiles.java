package dev.ladle.console.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import org.h2.mvstore.MVStore;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/**
 * A file system on which H2 keeps every commit through a crash or a full disk. Left to itself, it
 * can reopen at an older commit once it has begun to reuse space in its file.
 */
public final class CrashSafeFiles extends FilePathWrapper {
  private static final String SCHEME = "safe";

  static {
    FilePath.register(new CrashSafeFiles());
  }

  /** How H2 is to name a file on this file system. */
  static String name(Path file) {
    return SCHEME + ":" + file;
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    if (name.endsWith(".mv.db") && mode.equals("rw") && size() > 0) {
      // H2's quick recovery can miss the newest commits. This scans the whole file, and marks them.
      new MVStore.Builder()
          .fileName(getBase().toString())
          .recoveryMode()
          .autoCommitDisabled()
          .open()
          .close();
    }
    return new Channel(getBase().open(mode));
  }

  /** Makes a full disk look like a crash between two writes. */
  private static final class Channel extends FileBaseDefault {
    private final FileChannel file;
    private @Nullable IOException failed;

    Channel(FileChannel file) {
      this.file = file;
    }

    @Override
    public synchronized int write(ByteBuffer bytes, long position) throws IOException {
      checkSound();
      long size = file.size();
      int length = bytes.remaining();
      int inside = (int) Math.min(length, Math.max(0, size - position));
      try {
        // What needs new space goes first, so that a lack of it leaves the rest untouched.
        writeFully(bytes.slice(bytes.position() + inside, length - inside), position + inside);
        writeFully(bytes.slice(bytes.position(), inside), position);
      } catch (IOException unwritten) {
        failed = unwritten;
        file.truncate(size);
        throw unwritten;
      }
      bytes.position(bytes.limit());
      return length;
    }

    private void writeFully(ByteBuffer bytes, long position) throws IOException {
      while (bytes.hasRemaining()) {
        file.write(bytes, position + bytes.position());
      }
    }

    private void checkSound() throws IOException {
      if (failed != null) {
        throw new IOException(failed.getMessage(), failed);
      }
    }

    @Override
    protected synchronized void implTruncate(long size) throws IOException {
      checkSound();
      file.truncate(size);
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
    public void force(boolean metadata) throws IOException {
      file.force(metadata);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
      return file.tryLock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      file.close();
    }
  }
}
