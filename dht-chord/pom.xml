<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rondo</groupId>
    <artifactId>rondo</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>dht-chord</artifactId>
  <description>Chord routing for Rondo's ring.</description>

  <dependencies>
    <dependency>
      <groupId>io.rondo</groupId>
      <artifactId>dht-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
