<?xml version="1.0" encoding="UTF-8"?>
<connector xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/connector_2_0.xsd"
    version="2.0" metadata-complete="true">
  <description>A RabbitMQ-compatible AMQP 0-9-1 broker inside the application server</description>
  <display-name>Warren</display-name>
  <vendor-name>Warren</vendor-name>
  <eis-type>AMQP 0-9-1</eis-type>
  <resourceadapter-version>0.1.0</resourceadapter-version>

  <resourceadapter>
    <resourceadapter-class>io.warren.ra.WarrenResourceAdapter</resourceadapter-class>
    <config-property>
      <description>The setting data-dir.</description>
      <config-property-name>dataDir</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <config-property>
      <description>The setting port.</description>
      <config-property-name>port</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <config-property>
      <description>Any settings, such as: memory-budget=256MiB; http-port=15673</description>
      <config-property-name>settings</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>

    <outbound-resourceadapter>
      <connection-definition>
        <managedconnectionfactory-class>io.warren.ra.outbound.WarrenManagedConnectionFactory</managedconnectionfactory-class>
        <config-property>
          <config-property-name>virtualHost</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <config-property>
          <config-property-name>user</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <config-property>
          <config-property-name>password</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
          <config-property-confidential>true</config-property-confidential>
        </config-property>
        <config-property>
          <config-property-name>sendTimeout</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <config-property>
          <config-property-name>transactions</config-property-name>
          <config-property-type>java.lang.String</config-property-type>
        </config-property>
        <connectionfactory-interface>io.warren.api.AmqpConnectionFactory</connectionfactory-interface>
        <connectionfactory-impl-class>io.warren.ra.outbound.PooledConnectionFactory</connectionfactory-impl-class>
        <connection-interface>io.warren.api.AmqpConnection</connection-interface>
        <connection-impl-class>io.warren.ra.outbound.ConnectionHandle</connection-impl-class>
      </connection-definition>
      <transaction-support>XATransaction</transaction-support>
      <reauthentication-support>false</reauthentication-support>
    </outbound-resourceadapter>

    <inbound-resourceadapter>
      <messageadapter>
        <messagelistener>
          <messagelistener-type>io.warren.api.AmqpListener</messagelistener-type>
          <activationspec>
            <activationspec-class>io.warren.ra.inbound.WarrenActivationSpec</activationspec-class>
          </activationspec>
        </messagelistener>
        <messagelistener>
          <messagelistener-type>io.warren.api.AmqpBatchListener</messagelistener-type>
          <activationspec>
            <activationspec-class>io.warren.ra.inbound.WarrenActivationSpec</activationspec-class>
          </activationspec>
        </messagelistener>
      </messageadapter>
    </inbound-resourceadapter>
  </resourceadapter>
</connector>
