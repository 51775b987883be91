package invaract;

import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/** Marks the casts that a job writes as int(x) or date(x). Spark leaves them looking like those that it adds itself. */
final class NamedCasts extends scala.runtime.AbstractFunction1 {
  /** Spark's own tag for a user's cast would change the names that it gives to columns. */
  static final TreeNodeTag TAG = new TreeNodeTag("invaract.namedCast");

  private final scala.Function1 builder;

  private NamedCasts(scala.Function1 builder) {
    this.builder = builder;
  }

  /** Every session starts with a copy of the built-in functions. */
  static void install() {
    Object functions = Jvm.call(Jvm.module("org.apache.spark.sql.catalyst.analysis.FunctionRegistry"), "builtin");
    for (String type : "boolean tinyint smallint int bigint float double decimal date timestamp binary string".split(" ")) {
      FunctionIdentifier name = new FunctionIdentifier(type);
      Object info = ((scala.Option) Jvm.call(functions, "lookupFunction", name)).get();
      Object builder = ((scala.Option) Jvm.call(functions, "lookupFunctionBuilder", name)).get();
      Jvm.call(functions, "registerFunction", name, info, new NamedCasts((scala.Function1) builder));
    }
  }

  public Object apply(Object arguments) {
    TreeNode cast = (TreeNode) builder.apply(arguments);
    cast.setTagValue(TAG, Boolean.TRUE);
    return cast;
  }
}
