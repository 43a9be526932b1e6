package dev.ladle.catalog;

import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.step.CacheInput;
import dev.ladle.pipeline.step.CacheOutput;
import dev.ladle.pipeline.step.Compute;
import dev.ladle.pipeline.step.CsvInput;
import dev.ladle.pipeline.step.CsvOutput;
import dev.ladle.pipeline.step.Distinct;
import dev.ladle.pipeline.step.ExcelInput;
import dev.ladle.pipeline.step.ExcelOutput;
import dev.ladle.pipeline.step.FilesInput;
import dev.ladle.pipeline.step.Filter;
import dev.ladle.pipeline.step.FixedWidthInput;
import dev.ladle.pipeline.step.Generate;
import dev.ladle.pipeline.step.Group;
import dev.ladle.pipeline.step.Join;
import dev.ladle.pipeline.step.JsonInput;
import dev.ladle.pipeline.step.JsonOutput;
import dev.ladle.pipeline.step.Limit;
import dev.ladle.pipeline.step.Log;
import dev.ladle.pipeline.step.Lookup;
import dev.ladle.pipeline.step.ParquetInput;
import dev.ladle.pipeline.step.ParquetOutput;
import dev.ladle.pipeline.step.PipelineStep;
import dev.ladle.pipeline.step.Pivot;
import dev.ladle.pipeline.step.ResultInput;
import dev.ladle.pipeline.step.ResultOutput;
import dev.ladle.pipeline.step.Rows;
import dev.ladle.pipeline.step.Script;
import dev.ladle.pipeline.step.Select;
import dev.ladle.pipeline.step.Sequence;
import dev.ladle.pipeline.step.Sort;
import dev.ladle.pipeline.step.Split;
import dev.ladle.pipeline.step.SqlStep;
import dev.ladle.pipeline.step.Switch;
import dev.ladle.pipeline.step.Unnest;
import dev.ladle.pipeline.step.Unpivot;
import dev.ladle.pipeline.step.Validate;
import dev.ladle.pipeline.step.VariablesOutput;
import dev.ladle.pipeline.step.XmlInput;
import java.util.List;

/** The steps that need no other system. */
final class CoreSteps {
  static final List<Class<? extends Step>> ALL =
      List.of(
          CsvInput.class,
          ExcelInput.class,
          JsonInput.class,
          XmlInput.class,
          ParquetInput.class,
          FixedWidthInput.class,
          Rows.class,
          Generate.class,
          FilesInput.class,
          CacheInput.class,
          ResultInput.class,
          Filter.class,
          Compute.class,
          Select.class,
          Sort.class,
          Distinct.class,
          Group.class,
          Switch.class,
          Validate.class,
          Pivot.class,
          Unpivot.class,
          Split.class,
          Unnest.class,
          Sequence.class,
          Limit.class,
          Script.class,
          Lookup.class,
          Join.class,
          SqlStep.class,
          PipelineStep.class,
          CsvOutput.class,
          ExcelOutput.class,
          JsonOutput.class,
          ParquetOutput.class,
          CacheOutput.class,
          ResultOutput.class,
          VariablesOutput.class,
          Log.class);

  private CoreSteps() {}
}
