package io.warren.bench.server.app;

import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.ejb.Stateless;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A table in an XA database. It is in memory, so that the broker and the server are what is timed.
 */
@Stateless
@DataSourceDefinition(
    name = Rows.DATABASE,
    className = "org.h2.jdbcx.JdbcDataSource",
    url = "jdbc:h2:mem:bench;DB_CLOSE_DELAY=-1",
    user = "bench",
    password = "bench",
    maxPoolSize = 32)
@SuppressWarnings("NullAway.Init")
public class Rows {
  static final String DATABASE = "java:app/bench/database";

  @Resource(lookup = DATABASE)
  DataSource database;

  public void reset() {
    execute("drop table if exists arrival; create table arrival (number int primary key)");
  }

  public void insert(int number) {
    execute("insert into arrival values (?)", number);
  }

  private void execute(String sql, int... parameters) {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setInt(i + 1, parameters[i]);
      }
      statement.execute();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
