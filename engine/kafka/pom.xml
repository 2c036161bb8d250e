<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.apus</groupId>
    <artifactId>apus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>apus-kafka</artifactId>
  <name>Apus Kafka</name>
  <description>Kafka topics as sources and sinks.</description>

  <properties>
    <apus.module>dev.apus.kafka</apus.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Named before the client, whose older version an application would otherwise get. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.apus</groupId>
      <artifactId>apus-local-kafka</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The same classes run again on the oldest client. The broker keeps its own. -->
          <execution>
            <id>oldest-clients</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>oldest-clients</groups>
              <reportNameSuffix>oldest-clients</reportNameSuffix>
              <classpathDependencyExcludes>
                <exclude>org.apache.kafka:kafka-clients</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.kafka</groupId>
                  <artifactId>kafka-clients</artifactId>
                  <version>${kafka.oldestClients.version}</version>
                  <exclusions>
                    <exclusion>
                      <groupId>*</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                  </exclusions>
                </dependency>
              </additionalClasspathDependencies>
              <systemPropertyVariables>
                <apus.clientsVersion>${kafka.oldestClients.version}</apus.clientsVersion>
                <apus.brokerClients>${settings.localRepository}/org/apache/kafka/kafka-clients/${kafka.version}/kafka-clients-${kafka.version}.jar</apus.brokerClients>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
        <configuration>
          <systemPropertyVariables>
            <apus.clientsVersion>${kafka.version}</apus.clientsVersion>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
