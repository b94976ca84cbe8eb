! Lines that end in a carriage return alone.! gfortran reads them as one.print *, 1 + &  2end
! OUTPUT:            3
