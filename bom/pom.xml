<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, or its users would inherit the versions of our test libraries. -->
  <groupId>io.rondo</groupId>
  <artifactId>rondo-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Rondo BOM</name>
  <description>The versions of Rondo's modules, and of the engine that keeps their data on disk.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>dht-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>dht-chord</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>dht-symphony</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>dht-pki</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>dht-bloom</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>app-vpn</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>app-proxy</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>app-vdb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rondo</groupId>
        <artifactId>app-sns</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.rocksdb</groupId>
        <artifactId>rocksdbjni</artifactId>
        <version>11.8.1</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
