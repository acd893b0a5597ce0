<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sieve</groupId>
    <artifactId>sieve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sieve-vault</artifactId>
  <description>Encrypted, seekable files, the encrypting backend, and split keys.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sieve</groupId>
      <artifactId>sieve-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.exceptionfactory.jagged</groupId>
      <artifactId>jagged-bech32</artifactId>
      <version>1.0.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <!-- A library cannot be unloaded, so doing without it takes a JVM of its own. -->
              <execution>
                <id>without-native</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>also-without-native</groups>
                  <reportNameSuffix>without-native</reportNameSuffix>
                  <systemPropertyVariables>
                    <sieve.native>false</sieve.native>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
