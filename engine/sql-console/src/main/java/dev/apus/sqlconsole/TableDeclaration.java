package dev.apus.sqlconsole;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the command line says of one table. Columns are named as the user has typed them.
 *
 * @param primaryKey empty if there is none
 */
record TableDeclaration(
    String name,
    TableOrigin origin,
    Map<String, ColumnType> types,
    List<String> primaryKey,
    Optional<String> deleted,
    Optional<String> time) {}
