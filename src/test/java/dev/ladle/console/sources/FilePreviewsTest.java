package dev.ladle.console.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.ConsoleProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Sheet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged")
class FilePreviewsTest {
  private final ConsoleProcess.Api api = ConsoleProcess.shared().newWorkspace();

  @Test
  void anArchiveShowsTheRowsOfItsFirstFile() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes);
        HSSFWorkbook book = new HSSFWorkbook()) {
      Sheet sheet = book.createSheet();
      sheet.createRow(0).createCell(0).setCellValue("town");
      sheet.createRow(1).createCell(0).setCellValue("Aberystwyth");
      zip.putNextEntry(new ZipEntry("towns.xls"));
      book.write(zip);
    }
    api.request()
        .contentType("application/octet-stream")
        .body(bytes.toByteArray())
        .put("files/in.zip");

    String page =
        api.console()
            .administrator()
            .get("/w/" + api.workspace() + "/files/view?path=in.zip")
            .asString();

    assertThat(page).contains("Aberystwyth");
  }
}
