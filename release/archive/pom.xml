<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.apus</groupId>
    <artifactId>apus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>apus-archive</artifactId>
  <packaging>pom</packaging>
  <name>Apus archive</name>
  <description>The command line, as a zip that needs only a JRE.</description>

  <properties>
    <apus.unpublished>true</apus.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-samples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-sql-command</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>assembly.xml</descriptor>
              </descriptors>
              <finalName>apus-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
