package dev.apus.internal.sql.calcite;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.apus.ApusException;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.BoundQuery;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Ordering;
import dev.apus.internal.sql.logical.Signature;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;

/**
 * Parses and checks a query. None of Calcite's optimiser runs: it would take longer to load than a
 * small query takes to answer.
 */
public final class FrontEnd {
  private static final int MAX_CHARACTERS = 1_000_000;
  private static final String UNNAMED = "EXPR$";

  /** Each keyword that is quoted for the user costs another parse. */
  private static final int MAX_QUOTED = 200;

  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false)
          .withIdentifierMaxLength(Integer.MAX_VALUE)
          .withConformance(SqlRules.INSTANCE);

  private static final SqlToRelConverter.Config CONVERTER =
      SqlToRelConverter.config()
          .withExpand(false)
          .withDecorrelationEnabled(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withSimplifyValues(false)
                      .withPushJoinCondition(false)
                      .withAggregateUnique(true)
                      .withPruneInputOfAggregate(false)
                      .withBloat(-1));

  private final Mistakes mistakes;
  private final QueryText text;
  private final FunctionTable functions;
  private final RelDataTypeFactory types = TypeRules.newFactory();
  private final RexBuilder rexBuilder = SqlRules.newRexBuilder(types);

  private FrontEnd(Mistakes mistakes, Collection<Signature> registered) {
    this.mistakes = mistakes;
    text = new QueryText(mistakes.text(), mistakes.tables());
    functions = new FunctionTable(registered);
  }

  /** Converts the query that the mistakes are of. */
  public static BoundQuery bind(Mistakes query, Collection<Signature> functions) {
    if (query.text().length() > MAX_CHARACTERS) {
      throw query.at(
          MAX_CHARACTERS,
          "A query may have a million characters. Put long lists in a table.",
          null);
    }
    FrontEnd frontEnd = new FrontEnd(query, functions);
    try {
      return frontEnd.bind();
    } catch (CalciteContextException e) {
      throw query.of(e, frontEnd.text);
    } catch (Unsupported e) {
      throw query.of(e);
    } catch (StackOverflowError e) {
      throw query.at(0, "The query is nested too deeply. Put long lists in a table.", null);
    } catch (EvaluationException e) {
      throw query.at(0, "In a constant, " + e.getMessage() + ".", e);
    } catch (ApusException e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      Throwable cause = Throwables.getRootCause(e);
      throw cause instanceof Unsupported construct
          ? query.of(construct)
          : query.at(
              0,
              "This form of query is not supported ("
                  + Display.of(cause)
                  + "). Try it with simpler subqueries.",
              e);
    }
  }

  /** Whether SQL has a function of a name. */
  public static boolean hasFunction(String name) {
    return FunctionTable.has(name);
  }

  private BoundQuery bind() {
    RelRoot root = toAlgebra(parse());
    RelationConverter converter = new RelationConverter(rexBuilder, functions);
    Converted rows = converter.convert(root.rel);
    Scope scope = new Scope(converter, rows);
    List<TableSchema.Attribute> columns = new ArrayList<>();
    List<Ref> values = new ArrayList<>();
    for (Map.Entry<Integer, String> field : root.fields) {
      RelDataType type = root.rel.getRowType().getFieldList().get(field.getKey()).getType();
      Expr selected = rows.fields().get(field.getKey());
      addColumns(
          List.of(nameOf(field.getValue(), selected, columns.size())), type, selected, columns);
      Converted.flat(rows.fields().get(field.getKey()))
          .forEach(value -> values.add(scope.column(value, field.getValue())));
    }
    List<Ordering> order =
        Lists.map(
            root.collation.getFieldCollations(),
            key ->
                new Ordering(
                    scope.key(rows.fields().get(key.getFieldIndex())),
                    key.direction.isDescending(),
                    RelationConverter.nullsFirst(key)));
    order.stream()
        .map(Ordering::column)
        .filter(column -> !values.contains(column))
        .forEach(values::add);
    return new BoundQuery(
        converter.refs, scope.relation(), columns, values, order, converter.times);
  }

  /** A column without a name takes that of its aggregate function, or else its number. */
  private static String nameOf(String given, Expr value, int index) {
    if (!given.startsWith(UNNAMED)) {
      return given;
    }
    return value instanceof Ref column
            && !column.name().isEmpty()
            && !column.name().startsWith(UNNAMED)
        ? column.name()
        : "column" + (index + 1);
  }

  private static void addColumns(
      List<String> path, RelDataType type, Expr value, List<TableSchema.Attribute> columns) {
    if (value.type() != SqlType.ROW) {
      int bits = TypeRules.bitsOf(type);
      columns.add(
          new TableSchema.Attribute(
              path, value.type(), /* isNullable= */ true, bits > 0 && bits < Long.SIZE));
      return;
    }
    for (RelDataTypeField field : type.getFieldList()) {
      addColumns(
          Lists.append(path, field.getName()),
          field.getType(),
          value.split(Scope.ROW).get(field.getIndex()),
          columns);
    }
  }

  private SqlNode parse() {
    List<SqlNode> statements = mistakes.text().isBlank() ? List.of() : statements();
    if (statements.size() != 1) {
      throw new Unsupported(";", "Give exactly one query.");
    }
    if (!statements.get(0).isA(SqlKind.QUERY)) {
      String kind = statements.get(0).getKind().name();
      throw new Unsupported(
          kind, kind + " is not supported. Only a query can be run, such as a SELECT.");
    }
    return statements.get(0);
  }

  private List<SqlNode> statements() {
    for (int quoted = 0; ; quoted++) {
      SqlParser parser = SqlParser.create(text.quoted(), PARSER);
      try {
        return parser.parseStmtList().getList();
      } catch (SqlParseException e) {
        if (e.getCause() instanceof StackOverflowError overflow) {
          throw overflow;
        }
        SqlParserPos place = e.getPos();
        int index = place == null ? 0 : text.indexOf(place.getLineNum(), place.getColumnNum());
        Predicate<String> isReserved = parser.getMetadata()::isReservedWord;
        if (quoted == MAX_QUOTED || !text.quoteNameAt(index, isReserved)) {
          throw mistakes.of(e, index, isReserved);
        }
      }
    }
  }

  private RelRoot toAlgebra(SqlNode query) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    mistakes.tables().forEach(table -> schema.add(table.name(), new CatalogTable(table)));
    CalciteConnectionConfig connection =
        CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");
    CalciteCatalogReader catalog = new CalciteCatalogReader(schema, List.of(), types, connection);
    SqlValidator validator =
        SqlValidatorUtil.newValidator(
            functions.operatorsFor(query),
            catalog,
            types,
            SqlValidator.Config.DEFAULT
                .withIdentifierExpansion(true)
                .withTypeCoercionFactory(SqlRules::newCoercion)
                .withConformance(SqlRules.INSTANCE));
    SqlNode validated = validator.validate(requireNonNull(query.accept(new OrderedQueries())));
    RelOptCluster cluster =
        RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rexBuilder);
    // The usual handlers are each compiled on first use.
    cluster.setMetadataQuerySupplier(
        () ->
            new RelMetadataQuery(
                new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
    return new SqlToRelConverter(null, validator, catalog, cluster, SqlRules.INSTANCE, CONVERTER)
        .convertQuery(validated, /* needsValidation= */ false, /* top= */ true);
  }
}
