! An array lies within one tile, on a rank other than the first, and its planes are shared out.
! PROCS: 3 4
! FLAGS: -O0 -Werror=replicated
! ENV: HPF_CACHE=64
program one_owner
  integer :: a(70, 3, 70), i, j, k
!HPF$ TEMPLATE t(-4:8)
!HPF$ DISTRIBUTE t(BLOCK)
!HPF$ ALIGN a(*, j, *) WITH t(j)
  forall (i = 1:70, j = 1:3, k = 1:70) a(i, j, k) = i + 10 * j + 100 * k
  do k = 2, 70
    call turn(a(:, :, k), 1)
  end do
  print *, sum(a), a(:3, :, 2), a(:3, :, 70)
end program

recursive subroutine turn(plane, depth)
  integer :: plane(70, 3), depth
  plane = 2 * plane(70:1:-1, 3:1:-1)
  if (depth > 0) call turn(plane, depth - 1)
end subroutine
