C     Spellings for which gfortran needs further options.
C OUTPUT: 255 15 5 T F
      DATA I, J, K, LETTER /'FF'X, '17'O, X'5', 1HA/
      PRINT '(3(I0, 1X), L1, L2)', I, J, K, LETTER .EQ. 1HA,
     &                             1HB .EQ. LETTER
      END
