package invaract;

import java.util.*;
import org.apache.spark.sql.*;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.*;
import org.apache.spark.sql.types.*;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;

/** Stands in for every data source, so that no format's own code ever runs. */
public final class StandInSource implements TableProvider, DataSourceRegister, CreatableRelationProvider {
  private static final ThreadLocal REQUESTED = new ThreadLocal();

  final String format = (String) REQUESTED.get();
  private StandInTable inferred;

  /** Spark looks each format up in its map of renamed sources first. Scala's Map cannot be implemented in Janino's Java. */
  static void install() throws ReflectiveOperationException {
    String base = "scala/collection/immutable/AbstractMap";
    ClassWriter map = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    map.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "invaract/EveryFormat", null, base, null);
    MethodVisitor get = map.visitMethod(Opcodes.ACC_PUBLIC, "getOrElse", "(Ljava/lang/Object;Lscala/Function0;)Ljava/lang/Object;", null, null);
    get.visitVarInsn(Opcodes.ALOAD, 1);
    get.visitMethodInsn(Opcodes.INVOKESTATIC, "invaract/StandInSource", "classFor", "(Ljava/lang/Object;)Ljava/lang/String;", false);
    get.visitInsn(Opcodes.ARETURN);
    get.visitMaxs(0, 0);
    Jvm.set(Jvm.module("org.apache.spark.sql.execution.datasources.DataSource"), "backwardCompatibilityMap", Jvm.instanceOf(map.toByteArray()));
  }

  public static String classFor(Object format) {
    if (Jvm.calledFrom(".DataStream")) Host.refuse("Structured Streaming");
    REQUESTED.set(format);
    return StandInSource.class.getName();
  }

  /** As a V1 source, saveAsTable keeps its format, mode and partitioning in one command. */
  public String shortName() {
    return Jvm.calledFrom("DataFrameWriter.saveAsTable") ? "parquet" : "invaract";
  }

  public boolean supportsExternalMetadata() { return true; }

  public boolean supportsDataType(DataType type) { return true; }

  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred = read(options.asCaseSensitiveMap(), null);
    return inferred.schema();
  }

  /** The table takes no writes, so a write falls back to one command with all its options. */
  public Table getTable(StructType schema, Transform[] partitioning, Map options) {
    if (Jvm.calledFrom(".DataFrameWriter.")) return new StandInTable(schema);
    return inferred != null ? inferred : read(options, schema);
  }

  private StandInTable read(Map options, StructType schema) {
    return new StandInTable(Host.ask("kind", "path", "format", format, "options", options, "schema", schema == null ? null : schema.json()), false);
  }

  public BaseRelation createRelation(SQLContext context, SaveMode mode, scala.collection.immutable.Map options, Dataset data) {
    Host.refuse("a write from a session that was built without the recorder");
    return null;
  }
}
