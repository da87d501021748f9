<?xml version="1.0" encoding="UTF-8"?>
<!-- WildFly: activates the adapter, with the default connection factory. -->
<ironjacamar xmlns="http://www.ironjacamar.org/doc/schema">
  <transaction-support>XATransaction</transaction-support>
  <connection-definitions>
    <!-- With tracking, WildFly destroys a connection that is still open when its transaction ends. -->
    <connection-definition class-name="io.warren.ra.outbound.WarrenManagedConnectionFactory"
        jndi-name="java:global/warren/ConnectionFactory" pool-name="warren" tracking="false">
      <xa-pool>
        <!-- A connection costs next to nothing, and every thread in a transaction holds one. -->
        <max-pool-size>1024</max-pool-size>
      </xa-pool>
      <recovery>
        <!-- WildFly recovers only with credentials. Warren ignores them. -->
        <recover-credential>
          <user-name>recovery</user-name>
          <password>unused</password>
        </recover-credential>
      </recovery>
    </connection-definition>
  </connection-definitions>
</ironjacamar>
