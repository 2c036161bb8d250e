<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.apus</groupId>
    <artifactId>apus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>apus-sql-console</artifactId>
  <name>Apus SQL console</name>
  <description>The command sql: queries over files and topics, into files, tables and topics.</description>

  <properties>
    <apus.module>dev.apus.sqlconsole</apus.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-jdbc</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-kafka</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-local-kafka</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-local-postgres</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
