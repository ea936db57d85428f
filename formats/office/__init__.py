"""The full text that patent offices publish, as XML, SGML or APS."""
