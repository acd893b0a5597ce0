<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sieve</groupId>
    <artifactId>sieve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sieve-monitor</artifactId>
  <description>Rebuilds and checks the redacted views on plain channels, from a capture or as a relay.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sieve</groupId>
      <artifactId>sieve-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sieve</groupId>
      <artifactId>sieve-policy</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.pkts</groupId>
      <artifactId>pkts-core</artifactId>
      <version>3.0.18</version>
      <exclusions>
        <exclusion>
          <groupId>io.pkts</groupId>
          <artifactId>pkts-sip</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.pkts</groupId>
          <artifactId>pkts-sdp</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
