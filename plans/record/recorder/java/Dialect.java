package invaract;

import java.lang.reflect.*;
import java.util.regex.*;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Takes the statements that only Delta's, Iceberg's or Databricks' parsers know. */
final class Dialect implements InvocationHandler {
  private static final String START = "(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+";
  private static final Pattern UPKEEP = Pattern.compile(START
      + "(?:(OPTIMIZE|VACUUM|CALL|FSCK|REORG|GENERATE|MSCK|REPAIR|ANALYZE|GRANT|REVOKE|DESC(?:RIBE)?\\s+(?:HISTORY|DETAIL)(?=\\s+\\S))"
      + "|ALTER\\s+TABLE\\s+\\S+\\s+((?:ADD|DROP)\\s+CONSTRAINT|WRITE\\s+(?:ORDERED|DISTRIBUTED)))\\b.*");
  private static final Pattern USE_CATALOG = Pattern.compile(START + "USE\\s+CATALOG\\s+(.+)");

  private final Object parser;

  private Dialect(Object parser) {
    this.parser = parser;
  }

  static Object around(Object parser) {
    return Jvm.proxy(ParserInterface.class, new Dialect(parser));
  }

  public Object invoke(Object proxy, Method method, Object[] args) {
    if (method.getName().startsWith("parsePlan")) {
      Matcher upkeep = UPKEEP.matcher((String) args[0]);
      if (upkeep.matches()) {
        Host.ask("kind", "skip", "text", upkeep.group(upkeep.group(1) == null ? 2 : 1).replaceAll("\\s+", " ").toUpperCase(java.util.Locale.ROOT));
        return Capture.nothing();
      }
      Matcher use = USE_CATALOG.matcher((String) args[0]);
      if (use.matches()) args[0] = "SET CATALOG " + use.group(1);
    }
    return Jvm.invoke(method, parser, args);
  }
}
