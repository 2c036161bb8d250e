<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.apus</groupId>
    <artifactId>apus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>apus-sql-command</artifactId>
  <name>Apus SQL command</name>

  <properties>
    <apus.unpublished>true</apus.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-sql-console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-postgres</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
