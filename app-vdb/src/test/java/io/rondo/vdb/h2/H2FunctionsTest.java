package io.rondo.vdb.h2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.rondo.vdb.range.RowLogic;
import java.io.IOException;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.expression.function.BuiltinFunctions;
import org.h2.mode.FunctionsPostgreSQL;
import org.h2.value.Value;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueVarchar;
import org.junit.jupiter.api.Test;

/**
 * Holds H2's functions to what is known of them. If another version of H2 fails this, read each new
 * function: {@link Sandbox} must list it if it reaches outside its database, and {@code Locales} if
 * it follows the JVM's locale. Only then add it here.
 */
class H2FunctionsTest {
  private static final String TABLE = "CREATE TABLE t(s VARCHAR, d TIMESTAMP, n NUMERIC(9, 2))";

  private static Object functionsOf(Class<?> type) throws ReflectiveOperationException {
    Field field = type.getDeclaredField("FUNCTIONS");
    field.setAccessible(true);
    return field.get(null);
  }

  @Test
  void everyFunctionIsKnown() throws ReflectiveOperationException, IOException {
    Set<Object> names = new TreeSet<>((Set<?>) functionsOf(BuiltinFunctions.class));
    names.addAll(((Map<?, ?>) functionsOf(FunctionsPostgreSQL.class)).keySet());
    assertThat(names)
        .containsExactlyInAnyOrderElementsOf(
            Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(KNOWN));
  }

  /** The parser has functions that those lists lack, so this goes by what their code refers to. */
  @Test
  void noOtherCodeOfExpressionsWantsAnAdministratorOrReachesOutside() throws Exception {
    Pattern reaching =
        Pattern.compile(
            "checkAdmin|isAdmin|org/h2/(store/fs|tools)/|java/(io/File|nio/file|net)|loadUserClass|getConnection");
    Set<String> found = new TreeSet<>();
    try (FileSystem jar =
            FileSystems.newFileSystem(
                Path.of(Value.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
        Stream<Path> files = Files.walk(jar.getPath("org/h2"))) {
      for (Path file :
          files
              .filter(file -> file.toString().matches("org/h2/(expression|mode)/.*class"))
              .toList()) {
        if (reaching.matcher(Files.readString(file, ISO_8859_1)).find()) {
          found.add(file.getFileName().toString().replace(".class", ""));
        }
      }
    }
    assertThat(found)
        .containsExactlyInAnyOrder(
            // Sandbox lists the functions of these.
            "CSVReadFunction",
            "CSVWriteFunction",
            "FileFunction",
            "LinkSchemaFunction",
            // These look only at the private H2.
            "DBObjectFunction",
            "FunctionsPostgreSQL",
            "PgCatalogTable",
            "SessionControlFunction",
            "SysInfoFunction",
            // This has a tool work on an array.
            "CompressFunction");
  }

  @Test
  void aRangeInAnotherLocaleAnswersAsItsCallerWouldOrNotAtAll() {
    List<String> following =
        List.of(
            "UPPER(s)",
            "UCASE(s)",
            "LOWER(s)",
            "LCASE(s)",
            "WEEK(d)",
            "DAYOFWEEK(d)",
            "EXTRACT(WEEK_YEAR FROM d)",
            "DATE_TRUNC(WEEK, d)",
            "DATEDIFF(WW, d, DATE '2021-01-04')",
            "FORMATDATETIME(d, 'MMMM')",
            "TO_CHAR(n, '9G999D99')",
            "TO_DATE(CAST(YEAR(d) AS VARCHAR), 'YYYY')");
    List<String> neutral =
        List.of(
            "s ILIKE 'i%'",
            "MONTHNAME(d)", "DAYNAME(d)", "EXTRACT(DOW FROM d)", "CAST(n AS VARCHAR)");
    Locale usual = Locale.getDefault();
    try (Sandbox h2 =
        new Sandbox(data -> data.session.getDatabase().getStore().createTable(data))) {
      h2.define(h2.parse(TABLE));
      byte[] row =
          h2.codec.encode(
              new Value[] {
                ValueVarchar.get("Ii"),
                ValueTimestamp.parse("2021-01-03 00:00:00", null),
                ValueNumeric.get(new BigDecimal("1234.50"))
              });
      for (String expression : Iterables.concat(following, neutral)) {
        String sql = h2.parse("SELECT " + expression + " FROM t").getPlanSQL(Conditions.FLAGS);
        Locale.setDefault(Locale.US);
        byte[] request = Scratch.request(sql, List.of(), h2.codec);
        List<byte[]> atCaller = Scratch.evaluate(TABLE, request, List.of(row).iterator());
        assertThat(atCaller).as(sql).hasSize(1);

        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        List<byte[]> atRange = Scratch.evaluate(TABLE, request, List.of(row).iterator());
        if (neutral.contains(expression)) {
          assertThat(atRange).as(sql).containsExactlyElementsOf(atCaller);
        } else {
          assertThat(atRange).as(sql).isNull();
          try (RowLogic.Filter filter = Scratch.filter(TABLE, request)) {
            assertThat(filter.test(row)).isTrue();
          }
        }
      }
    } finally {
      Locale.setDefault(usual);
    }
  }

  private static final String KNOWN =
      """
      ABORT_SESSION ABS ACOS ARRAY_CONTAINS ARRAY_MAX_CARDINALITY ARRAY_SLICE ARRAY_TO_STRING
      ASCII ASIN ATAN ATAN2 AUTOCOMMIT BITAND BITCOUNT BITGET BITNAND BITNOR BITNOT BITOR BITXNOR
      BITXOR BIT_LENGTH CANCEL_SESSION CARDINALITY CEIL CHAR CHARACTER_LENGTH CHAR_LENGTH CHR
      COALESCE COMPRESS CONCAT CONCAT_WS COS COSH COT CSVREAD CSVWRITE CURRENT_DATABASE CURRTID2
      CURRVAL DATABASE_PATH DATA_TYPE_SQL DATEADD DATEDIFF DATE_TRUNC DAYNAME DB_OBJECT_ID
      DB_OBJECT_SQL DECRYPT DEGREES DIFFERENCE DISK_SPACE_USED ENCRYPT ESTIMATED_ENVELOPE EXP
      EXPAND EXTRACT FILE_READ FILE_WRITE FLOOR FORMATDATETIME FORMAT_TYPE GEN_RANDOM_UUID
      GREATEST H2VERSION HASH HAS_DATABASE_PRIVILEGE HAS_SCHEMA_PRIVILEGE HAS_TABLE_PRIVILEGE
      HEXTORAW INSERT JSON_ARRAY JSON_OBJECT LASTVAL LEAST LENGTH LINK_SCHEMA LN LOCATE LOCK_MODE
      LOCK_TIMEOUT LOG LOG10 LOWER LPAD LSHIFT MEMORY_FREE MEMORY_USED MOD MONTHNAME NEXTVAL
      NULLIF OBJ_DESCRIPTION OCTET_LENGTH ORA_HASH PARSEDATETIME PG_ENCODING_TO_CHAR PG_GET_EXPR
      PG_GET_INDEXDEF PG_GET_USERBYID PG_POSTMASTER_START_TIME PG_RELATION_SIZE
      PG_STAT_GET_NUMSCANS PG_TABLE_IS_VISIBLE PG_TOTAL_RELATION_SIZE PI POWER QUOTE_IDENT
      RADIANS RAND RANDOM RANDOM_UUID RAWTOHEX READONLY REGEXP_LIKE REGEXP_REPLACE REGEXP_SUBSTR
      REPEAT REPLACE ROTATELEFT ROTATERIGHT ROUND ROUNDMAGIC RPAD RSHIFT SECURE_RAND SESSION_ID
      SET_CONFIG SIGN SIGNAL SIN SINH SOUNDEX SPACE SQRT STRINGDECODE STRINGENCODE STRINGTOUTF8
      SUBSTRING TABLE_DISTINCT TAN TANH TIMESTAMPADD TIMESTAMPDIFF TO_CHAR TO_DATE TO_TIMESTAMP
      TRANSACTION_ID TRANSLATE TRIM TRIM_ARRAY TRUNC TRUNCATE TRUNCATE_VALUE ULSHIFT UNNEST UPPER
      URSHIFT UTF8TOSTRING UUID VERSION XMLATTR XMLCDATA XMLCOMMENT XMLNODE XMLSTARTDOC XMLTEXT
      ZERO
      """;
}
