package dev.apus.jdbc;

import dev.apus.localpostgres.LocalPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database as a test sees it, through connections of its own. */
record TestDatabase(String url) {
  record Stock(String itemName, int amount) {}

  static TestDatabase postgres() {
    return new TestDatabase(LocalPostgres.shared().newDatabase());
  }

  TestDatabase withStock() {
    query("CREATE TABLE stock (item_name varchar(9), amount int)");
    return this;
  }

  JdbcSink<Stock> inserting() {
    return Jdbc.at(url).insert("stock", Stock.class);
  }

  List<String> stock() {
    return query("SELECT item_name || ' ' || amount FROM stock ORDER BY 1");
  }

  List<String> query(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      for (ResultSet found = statement.execute(sql) ? statement.getResultSet() : null;
          found != null && found.next(); ) {
        rows.add(found.getString(1));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
