package dev.ladle.catalog;

import dev.ladle.kettle.step.KettleAppend;
import dev.ladle.kettle.step.KettleCalculator;
import dev.ladle.kettle.step.KettleConcat;
import dev.ladle.kettle.step.KettleConvert;
import dev.ladle.kettle.step.KettleCounter;
import dev.ladle.kettle.step.KettleDeal;
import dev.ladle.kettle.step.KettleEval;
import dev.ladle.kettle.step.KettleExcelInput;
import dev.ladle.kettle.step.KettleFiles;
import dev.ladle.kettle.step.KettleGroup;
import dev.ladle.kettle.step.KettleIfNull;
import dev.ladle.kettle.step.KettleJoin;
import dev.ladle.kettle.step.KettleJsonInput;
import dev.ladle.kettle.step.KettleJsonOutput;
import dev.ladle.kettle.step.KettleLog;
import dev.ladle.kettle.step.KettleLookup;
import dev.ladle.kettle.step.KettleQuery;
import dev.ladle.kettle.step.KettleRegex;
import dev.ladle.kettle.step.KettleReplace;
import dev.ladle.kettle.step.KettleScript;
import dev.ladle.kettle.step.KettleSelect;
import dev.ladle.kettle.step.KettleSetVariables;
import dev.ladle.kettle.step.KettleSort;
import dev.ladle.kettle.step.KettleSplit;
import dev.ladle.kettle.step.KettleSql;
import dev.ladle.kettle.step.KettleTextInput;
import dev.ladle.kettle.step.KettleTextOutput;
import dev.ladle.kettle.step.KettleUnique;
import dev.ladle.kettle.step.KettleWait;
import dev.ladle.kettle.step.KettleXmlInput;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.step.XmlOutput;
import java.util.List;

/** The steps that imported Kettle files need. */
final class KettleSteps {
  static final List<Class<? extends Step>> ALL =
      List.of(
          XmlOutput.class,
          KettleTextInput.class,
          KettleExcelInput.class,
          KettleXmlInput.class,
          KettleJsonInput.class,
          KettleFiles.class,
          KettleQuery.class,
          KettleSql.class,
          KettleSelect.class,
          KettleConvert.class,
          KettleCalculator.class,
          KettleIfNull.class,
          KettleReplace.class,
          KettleRegex.class,
          KettleSplit.class,
          KettleConcat.class,
          KettleCounter.class,
          KettleScript.class,
          KettleEval.class,
          KettleSort.class,
          KettleUnique.class,
          KettleGroup.class,
          KettleJoin.class,
          KettleLookup.class,
          KettleAppend.class,
          KettleDeal.class,
          KettleWait.class,
          KettleLog.class,
          KettleSetVariables.class,
          KettleTextOutput.class,
          KettleJsonOutput.class);

  private KettleSteps() {}
}
