package dev.ladle.catalog;

/** The steps that imported Kettle files need. */
final class KettleSteps {
  static final List<Class<? extends Step>> ALL = List.of(
      XmlOutput.class, KettleTextInput.class, KettleExcelInput.class, KettleXmlInput.class, KettleJsonInput.class, KettleFiles.class,
      KettleSelect.class, KettleConvert.class, KettleCalculator.class, KettleIfNull.class, KettleReplace.class, KettleRegex.class, KettleSplit.class,
      KettleConcat.class, KettleCounter.class, KettleScript.class, KettleSort.class, KettleUnique.class, KettleGroup.class, KettleJoin.class, KettleLookup.class,
      KettleAppend.class, KettleDeal.class, KettleWait.class, KettleLog.class, KettleSetVariables.class, KettleTextOutput.class, KettleJsonOutput.class);

  private KettleSteps() {}
}
