! Alignments compose down to one template, and arrays of equal layout share theirs.
! PROCS: 1 2 3
! DUMP front: a(1:10, 1:6) on t(block at 2*i + 1, cyclic)
! DUMP front: b(1:6, 0:4) on t(cyclic at -1*i + 7, block at 4*i + 3)
! DUMP front: row(0:5) on t(cyclic at 1*i + 1)
! DUMP front: packed(1:2, 1:10) on t(*, block at 2*i + 1)
! DUMP front: second(1:8) on first(block)
! DUMP front: shared(1:8) on first(block)
! DUMP-NOT front: everywhere(1:10) on
program alignment
  implicit none
  integer :: a(10, 6), b(6, 0:4), row(0:5), everywhere(10), packed(2, 10), first(8), second(8)
  integer :: shared(8), i, j
  common /block/ shared
!HPF$ TEMPLATE t(21, 6)
!HPF$ DISTRIBUTE t(BLOCK, CYCLIC)
!HPF$ ALIGN a(i, :) WITH t(2 * i + 1, :)
!HPF$ ALIGN b(j, i) WITH a(2 * i + 1, 7 - j)
!HPF$ ALIGN row(:) WITH a(3, :)
!HPF$ ALIGN everywhere(i) WITH a(i, *)
!HPF$ ALIGN packed(*, i) WITH spare(i, 2)
!HPF$ TEMPLATE spare(10, 3)
!HPF$ ALIGN spare(i, *) WITH a(i, 1)
!HPF$ DISTRIBUTE (BLOCK) :: first, second
  forall (i = 1:10, j = 1:6) a(i, j) = 10 * i + j
  b = transpose(a(1:9:2, 6:1:-1))
  row = a(3, :)
  everywhere = sum(a, dim=2)
  packed = spread(everywhere, 1, 2)
  call fill
  first = shared
  second = first + shared
  print *, b, row, packed, second
end program

subroutine fill
  integer :: values(8)
  common /block/ values
!HPF$ DISTRIBUTE values(BLOCK)
  values = [(i * i, i = 1, 8)]
end subroutine
