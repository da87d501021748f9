<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE sun-connector PUBLIC "-//Sun Microsystems, Inc.//DTD Sun ONE Application Server 7.0 Connector 1.0//EN"
    "http://www.sun.com/software/sunone/appserver/dtds/sun-connector_1_0-0.dtd">
<!-- Payara: the default connection factory. -->
<sun-connector>
  <resource-adapter jndi-name="java:global/warren/ConnectionFactory"
      max-pool-size="1024" steady-pool-size="0" max-wait-time-in-millis="30000" idle-timeout-in-seconds="300"/>
</sun-connector>
