! Last values and the places of extremes, where loops run backwards or over negative indices.
! PROCS: 1 3
! FLAGS: -O1 -Werror=replicated
program selections
  integer :: a(-9:4, -6:-1), counts(-9:4, -6:-1), i, j, x, top, at, place(3), tries
  integer :: rows(-9:4, -99:0)
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, counts
!HPF$ DISTRIBUTE rows(BLOCK, *)
  forall (i = -9:4, j = -6:-1) a(i, j) = modulo(5 * i + 3 * j, 7)

  do j = -6, -1
    do i = 4, -9, -1
      x = a(i, j) + 10 * i
    end do
  end do
  print *, x

  ! The value from before the nest wins the tie in the first, and loses it in the second.
  top = 6
  at = 99
  do j = -6, -1
    do i = -9, 4
      if (a(i, j) > top) then
        top = a(i, j)
        at = i
      end if
    end do
  end do
  print *, top, at
  place = 99
  do j = -6, -1
    do i = -9, 4
      if (a(i, j) >= top) then
        top = a(i, j)
        place(1) = i
        place(2) = j
      end if
    end do
  end do
  do j = -6, -1
    do i = -9, 4
      a(i, j) = a(i, j) + place(1)
    end do
  end do
  print *, top, place, sum(a)

  ! An inner index is read after its loop has been left.
  do j = -6, -1
    do i = -9, 4
      x = a(i, j)
      do tries = 1, 5
        if (x > 12) exit
        x = 2 * x + 1
      end do
      counts(i, j) = tries
    end do
  end do
  print '(14i2)', counts

  ! Ties under a loop whose step only the run knows.
  forall (i = -9:4, j = -99:0) rows(i, j) = merge(1, 0, i + 2 * j == -7 .or. i - 2 * j == 4)
  do x = -1, 2, 3
    top = 0
    do j = -3 - x, -3 + x, x
      do i = -9, 4
        if (rows(i, j) > top) then
          top = rows(i, j)
          at = 100 * j + i
        end if
      end do
    end do
    print *, top, at
  end do
end program
