<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 256 nodes of one core, each with a full-duplex 12.5 GB/s, 1 microsecond link to one switch
     that never blocks. The speed equals smpi/host-speed, so a node is as fast as a real core. -->
<platform version="4.1">
  <cluster id="cluster" prefix="node-" suffix="" radical="0-255" speed="1Gf"
           bw="12.5GBps" lat="1us" sharing_policy="SPLITDUPLEX"/>
</platform>
