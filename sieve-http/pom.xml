<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sieve</groupId>
    <artifactId>sieve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sieve-http</artifactId>
  <description>The HTTP server, the player and the edge.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sieve</groupId>
      <artifactId>sieve-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only the player and the edge need it, so it does not reach those who use sieve-server for its metrics. -->
    <dependency>
      <groupId>dev.sieve</groupId>
      <artifactId>sieve-vault</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
    </dependency>
  </dependencies>
</project>
