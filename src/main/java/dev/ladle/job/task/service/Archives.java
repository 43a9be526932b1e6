package dev.ladle.job.task.service;

import dev.ladle.connection.file.FileEntry;
import dev.ladle.connection.file.FileStore;
import dev.ladle.core.Failure;
import dev.ladle.data.Encoding;
import dev.ladle.job.TaskContext;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Makes and opens zip archives. */
record Archives(Placer placer, TaskContext context) {
  void zip(Selection from, String to) throws IOException {
    if (from.files().isEmpty()) {
      return;
    }
    Path archive = context.scratch().resolve("archive.zip");
    String itself = placer.store().identity(to);
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      for (FileEntry file : from.files()) {
        if (!from.store().identity(file.path()).equals(itself)) {
          ZipEntry entry = new ZipEntry(from.nameOf(file));
          entry.setTime(file.modified().toEpochMilli());
          zip.putNextEntry(entry);
          from.borrow(
              file,
              context,
              local -> {
                try (InputStream in = Files.newInputStream(local)) {
                  FileStore.copy(in, zip, context.cancellation());
                }
              });
        }
      }
    }
    placer.place(archive, to);
  }

  void unzip(Selection from, String folder, Encoding names) throws IOException {
    for (FileEntry file : from.files()) {
      from.borrow(
          file,
          context,
          local -> {
            try (ZipFile zip = new ZipFile(local.toFile(), names.charset())) {
              for (ZipEntry entry : entries(zip)) {
                placer.place(extract(zip, entry), Placer.inside(folder, nameOf(entry)));
              }
            } catch (ZipException | java.io.EOFException broken) {
              String advice =
                  String.valueOf(broken.getMessage()).contains("bad entry name")
                      ? "; if its names are not " + names + ", set encoding"
                      : "";
              throw new Failure(
                  "cannot unzip " + file.path() + ": " + broken.getMessage() + advice, broken);
            }
          });
    }
  }

  private static String nameOf(ZipEntry entry) {
    return entry.getName().replace('\\', '/');
  }

  /** The files to take out, all checked before the first is written. */
  private List<? extends ZipEntry> entries(ZipFile zip) throws IOException {
    List<? extends ZipEntry> entries =
        zip.stream()
            .filter(entry -> !nameOf(entry).endsWith("/") && !nameOf(entry).startsWith("__MACOSX/"))
            .toList();
    long room = Files.getFileStore(context.scratch()).getUsableSpace() / 2;
    for (ZipEntry entry : entries) {
      String name = nameOf(entry);
      if (name.matches("(?s)/.*|\\p{Alpha}:/.*") || List.of(name.split("/")).contains("..")) {
        throw new ZipException("its entry '" + name + "' would land outside the folder");
      }
      room -= entry.getSize();
      if (room < 0) {
        throw new ZipException("its files would take more than half the free disk");
      }
    }
    return entries;
  }

  /** ZipFile checks neither the size nor the checksum that an entry claims. */
  private Path extract(ZipFile zip, ZipEntry entry) throws IOException {
    Path file = context.scratch().resolve("entry");
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
        OutputStream out = Files.newOutputStream(file)) {
      byte[] buffer = new byte[64 << 10];
      long left = entry.getSize();
      for (int count = in.read(buffer); count >= 0 && left >= 0; count = in.read(buffer)) {
        context.cancellation().check();
        out.write(buffer, 0, count);
        left -= count;
      }
      if (left != 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("its entry '" + entry.getName() + "' is damaged");
      }
    }
    return file;
  }
}
