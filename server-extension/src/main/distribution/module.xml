<?xml version="1.0" encoding="UTF-8"?>
<module xmlns="urn:jboss:module:1.9" name="io.warren">
  <resources>
    <resource-root path="warren.jar"/>
  </resources>
  <dependencies>
    <module name="java.se"/>
    <module name="jdk.unsupported"/>
    <module name="wildflyee.api"/>
    <module name="jakarta.json.bind.api"/>
    <module name="org.eclipse.yasson" services="import"/>
    <module name="org.slf4j"/>
    <module name="org.eclipse.microprofile.health.api" optional="true"/>
    <module name="org.wildfly.extension.microprofile.health-smallrye" optional="true"/>
    <module name="io.opentelemetry.api" optional="true"/>
    <module name="io.opentelemetry.context" optional="true"/>

    <module name="org.jboss.as.connector"/>
    <module name="org.jboss.as.controller"/>
    <module name="org.jboss.as.ee"/>
    <module name="org.jboss.as.ejb3"/>
    <module name="org.jboss.as.naming"/>
    <module name="org.jboss.as.server"/>
    <module name="org.jboss.as.weld.common"/>
    <module name="org.jboss.ironjacamar.api"/>
    <module name="org.jboss.ironjacamar.impl"/>
    <module name="org.jboss.modules"/>
    <module name="org.jboss.msc"/>
    <module name="org.jboss.staxmapper"/>
    <module name="org.jboss.weld.api"/>
    <module name="org.jboss.weld.core"/>
    <module name="org.jboss.weld.spi"/>
  </dependencies>
</module>
